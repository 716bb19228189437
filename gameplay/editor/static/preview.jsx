// The preview: the built ad, in an iframe styled as a phone.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { createLatestFetcher, uploadFile } from "./api.js";
import { IconButton, Radio, RadioGroup, Segments, Select } from "./controls.jsx";
import { markFileDrag, useDropTarget } from "./file_drop.js";
import { useElementSize, useWindowEvent } from "./hooks.js";
import { LayerHandles } from "./layer_handles.jsx";
import { addImageLayers } from "./layers.js";
import { formatCreative, listOptions, runSelectionCommand } from "./overrides.jsx";
import { SCENE_TAB, setState, useStore } from "./store.jsx";
import { showToast } from "./toast.jsx";

const DEVICES = [
  { label: "Phone", size: [360, 760] },
  { label: "Small phone", size: [320, 480] },
  { label: "Tall phone", size: [390, 844] },
  { label: "Tablet", size: [768, 1024] },
];
const BEZEL_SIZE = 32;
const DEFAULT_NETWORK = "meta"; // its ad needs no store link, and can end before the first tap

const fetchStatus = createLatestFetcher("status", (status, { key }) =>
  setState({ previewStatus: { ...status, adKey: key } }),
);

const fetchLayoutIssues = createLatestFetcher("layout", (layoutIssues) =>
  setState({ layoutIssues }),
);

/** A build waits for the stroke, the board's image and the verdict, which it would delay. */
function canStartBuild({ view: { hasAd, level }, isDrawing, renderedBoard }) {
  if (!hasAd || isDrawing) return false;
  if (!level) return true;
  const isAnalyzed =
    level.playtest || level.analysis.isComplete || level.analysis.difficulty !== null;
  return level.key === renderedBoard?.query.key && Boolean(isAnalyzed);
}

/** The index of the first of the first `levelCount` levels that fails a build, or -1. */
export function findUnfinishedLevel({ levels, tabs }, levelCount) {
  const fields = tabs.flatMap(({ sections }) => sections).flatMap((section) => section.fields);
  const allowsUnwinnable = fields.some(
    ({ keyPath, value }) => keyPath[0] === "allowUnwinnable" && value,
  );
  return levels
    .slice(0, levelCount ?? Infinity)
    .findIndex(
      ({ status }) => status === "invalid" || (status === "unwinnable" && !allowsUnwinnable),
    );
}

/** Names the field, or the level among the first `levelCount`, that failed the build, or "". */
export function describeBuildBlocker({ view, previewStatus }, levelCount) {
  if (!previewStatus?.error) return "";
  for (const { title, sections } of view.tabs) {
    const invalidField = sections.flatMap(({ fields }) => fields).find(({ error }) => error);
    if (invalidField) return `Correct “${invalidField.label}” under ${title} first.`;
  }
  const invalidOption = listOptions(view).find(({ hasError, isEdited }) => hasError && !isEdited);
  if (invalidOption) return `Correct “${invalidOption.axis} · ${invalidOption.name}” first.`;
  const invalidLayer = Object.values(view.layers)
    .flat()
    .find(({ errors }) => errors.length > 0);
  if (invalidLayer) return `Correct “${invalidLayer.id}” under ${SCENE_TAB} first.`;
  const index = findUnfinishedLevel(view, levelCount);
  return index < 0 ? "" : `The ad is built as soon as level ${index + 1} can be won.`;
}

function getPlaceholderText(state) {
  if (!state.view.hasAd) return "Your ad will play here.";
  if (!state.previewStatus) return "Building…";
  return describeBuildBlocker(state) || state.previewStatus.error;
}

/** The iframe's document receives these events, so they are passed on to the editor's. */
function forwardFrameEvents({ currentTarget: { contentWindow } }) {
  contentWindow.addEventListener("dragenter", () => markFileDrag());
  contentWindow.addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    if (!document.body.dispatchEvent(new KeyboardEvent("keydown", event))) event.preventDefault();
  });
}

/** Loads the build of `status`, and loads it again whenever `restartCount` changes. */
function AdFrame({ status, restartCount }) {
  const frameRef = useRef();
  const url = status?.build
    ? `ad?${new URLSearchParams({ ...status.selection, revision: status.build.revision })}`
    : "about:blank";

  // Setting `src` would add an entry to the browser's history for every build.
  useLayoutEffect(() => {
    frameRef.current.contentWindow.location.replace(url);
  }, [url, restartCount]);

  useWindowEvent("message", ({ source, data }) => {
    if (source === frameRef.current.contentWindow && data?.mockCall?.isStoreCall) {
      showToast("In the real ad, this opens the store.");
    }
  });

  function handleLoad(event) {
    forwardFrameEvents(event);
    // The checks follow the load, which they would delay.
    if (status?.build) fetchLayoutIssues({ revision: status.build.revision });
  }

  return <iframe id="ad" ref={frameRef} title="The ad" allow="autoplay" onLoad={handleLoad} />;
}

/** Where on the phone's screen `event` is, in fractions of its size, clamped to it. */
function getScreenPosition({ clientX, clientY }) {
  const { left, top, width, height } = document.getElementById("screen").getBoundingClientRect();
  return [(clientX - left) / width, (clientY - top) / height].map((fraction) =>
    Math.min(Math.max(fraction, 0), 1),
  );
}

function Stage({ restartCount }) {
  const state = useStore();
  const { view, previewStatus, isLandscape } = state;
  const isSceneTab = state.activeTab === SCENE_TAB;
  const stageRef = useRef();
  const stageSize = useElementSize(stageRef);
  const dropProps = useDropTarget("stage", async (files, event) => {
    if (isSceneTab) return addImageLayers(files, getScreenPosition(event));
    const isUploaded = await uploadFile(files[0], ["assets", "logo"]);
    if (isUploaded) setState({ previewScene: "end", activeTab: state.constants.filesTab });
  });

  const { size } = DEVICES[isSceneTab ? state.deviceIndex : 0];
  const [width, height] = isLandscape ? size.toReversed() : size;
  const scale = stageSize
    ? Math.min(1, stageSize.width / (width + BEZEL_SIZE), stageSize.height / (height + BEZEL_SIZE))
    : 1;
  const placeholderText = getPlaceholderText(state);
  return (
    <div
      id="stage"
      ref={stageRef}
      class={placeholderText ? "has-placeholder" : ""}
      aria-busy={view.hasAd && view.adKey !== previewStatus?.adKey}
      data-drop-hint={isSceneTab ? "Drop to add a layer" : "Drop your logo"}
      {...dropProps}
    >
      <div id="phone" style={{ transform: `translate(-50%, -50%) scale(${scale})` }}>
        <div id="screen" style={{ width: `${width}px`, height: `${height}px` }}>
          <AdFrame status={previewStatus} restartCount={restartCount} />
        </div>
        {isSceneTab && <LayerHandles screenSize={[width, height]} scale={scale} />}
      </div>
      <div id="placeholder">{placeholderText && <p>{placeholderText}</p>}</div>
    </div>
  );
}

function SceneSelector({ onRestart }) {
  const { view, previewScene } = useStore();
  const labels = { level: view.level ? `Level ${view.levelIndex + 1}` : "Start", end: "End card" };
  return (
    <RadioGroup label="Start the ad at" class="segments">
      {Object.entries(labels).map(([scene, label]) => (
        <Radio
          key={scene}
          group="scene"
          label={label}
          checked={scene === previewScene}
          onSelect={() => setState({ previewScene: scene })}
          onClick={() => scene === previewScene && onRestart()}
        >
          {label}
        </Radio>
      ))}
    </RadioGroup>
  );
}

function SceneTabControls({ onRestart }) {
  const { deviceIndex, isLandscape, isPlayingAd } = useStore();
  function selectPointerMode(value) {
    setState({ isPlayingAd: value });
    if (!value) onRestart(); // play may have moved layers, or left the screen
  }
  const choices = DEVICES.map(({ label, size }, value) => ({
    value,
    label: `${label} · ${size.join("×")}`,
  }));
  return (
    <>
      <Segments
        label="Pointer"
        choices={[
          [false, "Arrange"],
          [true, "Play"],
        ]}
        value={isPlayingAd}
        onSelect={selectPointerMode}
      />
      <Segments
        label="Orientation"
        choices={[
          [false, "Portrait"],
          [true, "Landscape"],
        ]}
        value={isLandscape}
        onSelect={(value) => setState({ isLandscape: value })}
      />
      <Select
        label="Device"
        choices={choices}
        value={deviceIndex}
        onSelect={(index) => setState({ deviceIndex: Number(index) })}
      />
    </>
  );
}

function BuildBar({ network, onSelectNetwork }) {
  const { view, constants, previewStatus } = useStore();
  const { creatives, creativeIndex } = view.matrix;
  const { bytes, errors = [] } = previewStatus?.build ?? {};
  const networkChoices = constants.networks
    .filter(({ isFramed }) => isFramed)
    .map(({ id, label }) => ({ value: id, label }));
  return (
    <div id="build">
      {creatives.length > 0 && (
        <Select
          label="Creative"
          choices={creatives.map((creative, value) => ({
            value,
            label: formatCreative(view.matrix, creative),
          }))}
          value={creativeIndex}
          onSelect={(index) =>
            runSelectionCommand("select_creative", { creative_index: Number(index) })
          }
        />
      )}
      <Select label="Network" choices={networkChoices} value={network} onSelect={onSelectNetwork} />
      <output class={errors.length ? "error" : ""}>
        {bytes && !previewStatus.error ? `${Math.round(bytes / 1000)} KB` : ""}
      </output>
      {errors.map((error) => (
        <p key={error} class="error">
          {error}
        </p>
      ))}
    </div>
  );
}

export function Preview() {
  const state = useStore();
  const { view, previewScene, isLandscape } = state;
  const isSceneTab = state.activeTab === SCENE_TAB;
  const [network, setNetwork] = useState(DEFAULT_NETWORK);
  const [restartCount, setRestartCount] = useState(0);
  const restartAd = () => setRestartCount(restartCount + 1);

  useLayoutEffect(() => {
    if (!canStartBuild(state)) return;
    fetchStatus({
      key: view.adKey,
      network: previewScene === "end" ? DEFAULT_NETWORK : network,
      language: view.language,
      creative: view.matrix.creativeIndex,
      scene: previewScene,
      level: view.levelIndex,
      arranging: isSceneTab,
    });
  });

  return (
    <aside id="preview" aria-label="The ad">
      <div id="scenes">
        {isSceneTab ? (
          <SceneTabControls onRestart={restartAd} />
        ) : (
          <>
            <SceneSelector onRestart={restartAd} />
            <IconButton
              icon="rotate"
              label="Rotate the phone"
              onClick={() => setState({ isLandscape: !isLandscape })}
            />
          </>
        )}
        <IconButton icon="restart" label="Restart the ad" onClick={restartAd} />
      </div>
      <Stage restartCount={restartCount} />
      <BuildBar network={network} onSelectNetwork={setNetwork} />
    </aside>
  );
}
