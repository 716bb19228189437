// The boxes over the phone, by which layers are selected, moved and resized.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { runCommand } from "./api.js";
import { joinClasses } from "./controls.jsx";
import { useWindowEvent } from "./hooks.js";
import {
  getAdWindow,
  getLayerArguments,
  getLayerIssues,
  getLayers,
  getOrientation,
  getRenderedLayer,
  getScreenName,
  isLayerVisible,
  removeLayer,
  selectLayer,
} from "./layers.js";
import { getSnapLines, moveRect, resizeRect, toGeometry } from "./snapping.js";
import { getState, setState, useStore } from "./store.jsx";

const SNAPSHOT_INTERVAL_MS = 100;
// In the editor's CSS pixels, whatever the phone's scale.
const SNAP_DISTANCE = 6;
const DRAG_THRESHOLD = 3;
const LARGE_NUDGE = 10;
const ARROW_DELTAS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const HANDLE_DIRECTIONS = {
  n: [0, -1],
  e: [1, 0],
  s: [0, 1],
  w: [-1, 0],
  nw: [-1, -1],
  ne: [1, -1],
  se: [1, 1],
  sw: [-1, 1],
};

function readAdSnapshot() {
  const { playable, location, innerWidth, innerHeight } = getAdWindow();
  if (!playable) return;
  const { screen, layers } = playable.snapshot();
  const adSnapshot = layers && {
    screen: screen === "end" ? "endCard" : "play",
    layers,
    size: [innerWidth, innerHeight],
    revision: new URLSearchParams(location.search).get("revision"),
  };
  if (JSON.stringify(adSnapshot) !== JSON.stringify(getState().adSnapshot))
    setState({ adSnapshot });
}

/** True if `adSnapshot` is of this screen, in a build that has every edit. */
function isSnapshotCurrent(state, screenSize) {
  const { adSnapshot, previewStatus, view, pendingRequestCount } = state;
  return (
    pendingRequestCount === 0 &&
    adSnapshot?.screen === getScreenName(state) &&
    String(adSnapshot.size) === String(screenSize) &&
    previewStatus?.adKey === view.adKey &&
    !previewStatus.error &&
    previewStatus.build.revision === adSnapshot.revision
  );
}

/** `rect` with the geometry among `values`, which the running ad does not have yet. */
function applyGeometry(rect, values, screenSize) {
  const [x, y, width, height] = Object.entries(toGeometry(rect, screenSize)).map(
    ([key, value], index) =>
      (Number.isFinite(values[key]) ? values[key] : value) * screenSize[index % 2],
  );
  return [x - width / 2, y - height / 2, width, height];
}

const toStyle = ([left, top, width, height]) => ({
  left: `${left}px`,
  top: `${top}px`,
  width: `${width}px`,
  height: `${height}px`,
});

/** Copies the ad's pixels in `rect` to `target`, which follows the drag until the next build. */
function copyAdPixels(rect, target) {
  const { document, innerWidth } = getAdWindow();
  const source = document.querySelector("canvas");
  [target.width, target.height] = rect.slice(2);
  if (!source) return;
  const sourceRect = rect.map((value) => (value * source.width) / innerWidth);
  target.getContext("2d").drawImage(source, ...sourceRect, 0, 0, target.width, target.height);
}

export function LayerHandles({ screenSize, scale }) {
  const state = useStore();
  const [edit, setEdit] = useState(null); // `{ id, rect, guides }`, until the server has it
  const [ghostId, setGhostId] = useState(null);
  const dragRef = useRef(null);
  const ghostRef = useRef();
  const isCurrent = isSnapshotCurrent(state, screenSize);

  useLayoutEffect(() => {
    const timer = setInterval(readAdSnapshot, SNAPSHOT_INTERVAL_MS);
    return () => clearInterval(timer);
  }, []);
  useLayoutEffect(() => {
    if (isCurrent && !edit) setGhostId(null);
  }, [isCurrent, edit]);

  useWindowEvent("keydown", ({ key }) => key === "Escape" && cancelDrag());

  const boxes = getLayers(state).flatMap((layer) => {
    const { id, values } = layer;
    const renderedRect = getRenderedLayer(state, id)?.rect;
    const isSelected = id === state.selectedLayerId;
    const isVisible = isLayerVisible(state, layer);
    // The background is selected only in the list, so that a click on it clears the selection.
    if (!renderedRect || !(isSelected || (isVisible && id !== "background"))) return [];
    const rect =
      edit?.id === id
        ? edit.rect
        : applyGeometry(renderedRect, isCurrent ? {} : values[getOrientation(state)], screenSize);
    return [{ layer, id, rect, renderedRect, isSelected, isVisible }];
  });
  // A smaller box is above a larger one, so that each can be reached.
  const getArea = ({ rect, isSelected }) => rect[2] * rect[3] - isSelected;
  const stackedBoxes = boxes.toSorted((a, b) => getArea(b) - getArea(a));
  const ghostBox = boxes.find(({ id }) => id === ghostId);

  async function submitRect(id, rect, direction, gestureId) {
    const { x, y, width, height } = toGeometry(rect, screenSize);
    const submittedEdit = { id, rect };
    setEdit(submittedEdit);
    await runCommand("set_layer_geometry", {
      ...getLayerArguments(state, id),
      // Only the dragged keys are set, so that a built-in layer's others still adapt to the device.
      geometry: direction
        ? { ...(direction[0] && { x, width }), ...(direction[1] && { y, height }) }
        : { x, y },
      gesture_id: gestureId,
    });
    setEdit((current) => (current === submittedEdit ? null : current));
  }

  function startDrag(event, box) {
    if (event.button || !event.isPrimary) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    selectLayer(box.id);
    const otherRects = boxes.filter(({ id }) => id !== box.id).map(({ rect }) => rect);
    dragRef.current = {
      box,
      origin: [event.clientX, event.clientY],
      direction: HANDLE_DIRECTIONS[event.target.dataset.handle],
      lines: getSnapLines([[0, 0, ...screenSize], ...otherRects]),
    };
  }

  function continueDrag({ clientX, clientY, altKey, shiftKey, isPrimary }) {
    const drag = dragRef.current;
    if (!drag || !isPrimary) return;
    const { box, origin, direction, lines } = drag;
    const offset = [clientX - origin[0], clientY - origin[1]];
    if (!drag.rect) {
      if (Math.hypot(...offset) < DRAG_THRESHOLD) return;
      copyAdPixels(box.renderedRect, ghostRef.current);
      setGhostId(box.isVisible ? box.id : null);
    }
    const snapping = { lines, distance: altKey ? 0 : SNAP_DISTANCE / scale };
    const parameters = [box.rect, offset.map((value) => value / scale), screenSize, snapping];
    const result = direction
      ? resizeRect(...parameters, direction, direction.every(Boolean) && !shiftKey)
      : moveRect(...parameters);
    drag.rect = result.rect;
    setEdit({ id: box.id, ...result });
  }

  function finishDrag() {
    const drag = dragRef.current;
    dragRef.current = null;
    if (drag?.rect) submitRect(drag.box.id, drag.rect, drag.direction);
  }

  function cancelDrag() {
    dragRef.current = null;
    setEdit(null);
  }

  function handleKey(event, { id, rect, layer }) {
    const delta = ARROW_DELTAS[event.key]?.map((step) => step * (event.shiftKey ? LARGE_NUDGE : 1));
    if (["Delete", "Backspace"].includes(event.key) && !layer.isBuiltIn) {
      removeLayer(id);
    } else if (delta) {
      event.preventDefault();
      const moved = moveRect(rect, delta, screenSize, { lines: [[], []], distance: 0 });
      submitRect(id, moved.rect, null, JSON.stringify(getLayerArguments(state, id)));
    }
  }

  return (
    <div
      id="layer-handles"
      hidden={state.isPlayingAd}
      aria-busy={!isCurrent || Boolean(edit)}
      style={{ "--pixel": `${1 / scale}px` }}
      onPointerDown={({ target, currentTarget }) => target === currentTarget && selectLayer(null)}
    >
      <canvas ref={ghostRef} hidden={!ghostBox} style={ghostBox && toStyle(ghostBox.rect)} />
      {boxes.map((box) => (
        <button
          key={box.id}
          type="button"
          class={joinClasses({
            "layer-box": true,
            invisible: !box.isVisible,
            invalid: getLayerIssues(state, box.layer).some(({ isWarning }) => !isWarning),
          })}
          aria-label={`Move ${box.id}`}
          aria-pressed={box.isSelected}
          style={{ ...toStyle(box.rect), zIndex: stackedBoxes.indexOf(box) }}
          onFocus={() => selectLayer(box.id)}
          onPointerDown={(event) => startDrag(event, box)}
          onPointerMove={continueDrag}
          onPointerUp={finishDrag}
          onPointerCancel={cancelDrag}
          onKeyDown={(event) => handleKey(event, box)}
        />
      ))}
      {boxes
        .filter(({ isSelected }) => isSelected)
        .map((box) => (
          <div
            key={box.id}
            class="selection"
            style={toStyle(box.rect)}
            onPointerDown={(event) => startDrag(event, box)}
            onPointerMove={continueDrag}
            onPointerUp={finishDrag}
            onPointerCancel={cancelDrag}
          >
            <span>{box.id}</span>
            {Object.keys(HANDLE_DIRECTIONS).map((name) => (
              <i key={name} data-handle={name} />
            ))}
          </div>
        ))}
      {edit?.guides?.map(
        (line, axis) =>
          line !== undefined && (
            <hr key={axis} class={`guide-${"xy"[axis]}`} style={{ "--line": `${line}px` }} />
          ),
      )}
    </div>
  );
}
