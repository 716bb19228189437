// The Scene tab: the layers of one screen, each with its errors.
import { useLayoutEffect, useRef } from "preact/hooks";
import { runCommand } from "./api.js";
import { Button, Icon, IconButton, joinClasses, Radio, RadioGroup } from "./controls.jsx";
import { getFileUrl } from "./fields.jsx";
import { openFilePicker, useDropTarget } from "./file_drop.js";
import { useMediaQuery } from "./hooks.js";
import { LayerForm } from "./layer_form.jsx";
import {
  addImageLayers,
  addLayer,
  getLayerArguments,
  getLayerIssues,
  getLayers,
  getOrientation,
  getScreenName,
  getSelectedLayer,
  hasScreenError,
  isLayerVisible,
  selectLayer,
} from "./layers.js";
import { setState, useStore } from "./store.jsx";

// Below this width there is no column for the form, which opens under its layer instead.
const WIDE_QUERY = "(width >= 1200px)";
const SCREEN_LABELS = { play: "Play screen", endCard: "End card" };
// The icon and description of each built-in layer.
const BUILT_IN_LAYERS = {
  background: ["picture", "Behind everything"],
  bar: ["bar", "Behind the headline"],
  board: ["board", "The puzzle"],
  headline: ["font", "The message"],
  icon: ["picture", "App icon"],
  logo: ["picture", "Your logo"],
  progress: ["minus", "Progress bar"],
  moves: ["steps", "Counters"],
  undo: ["undo", "Button"],
  hint: ["wand", "Button"],
  restart: ["restart", "Button"],
  mute: ["sound", "Button"],
  cta: ["download", "Install button"],
  title: ["font", "App name"],
  replay: ["restart", "Button"],
};

function LayerThumbnail({ layer }) {
  const state = useStore();
  const values = layer.values[getOrientation(state)];
  const hasImage = values.image && layer.errors.length === 0;
  const icon = layer.isBuiltIn ? BUILT_IN_LAYERS[layer.id]?.[0] : "text" in values && "font";
  return (
    <i class="layer-thumbnail" style={{ backgroundColor: hasImage || icon ? null : values.color }}>
      {hasImage ? (
        <img src={getFileUrl(state.view, values.image)} alt="" />
      ) : (
        icon && <Icon name={icon} />
      )}
    </i>
  );
}

function LayerRow({ layer, hasInlineForm }) {
  const state = useStore();
  const { id } = layer;
  const isVisible = isLayerVisible(state, layer);
  const isSelected = id === state.selectedLayerId;
  const description = layer.isBuiltIn
    ? BUILT_IN_LAYERS[id]?.[1]
    : layer.values[getOrientation(state)].text;
  const issues = getLayerIssues(state, layer);
  const rowRef = useRef();
  // Beside an inline form, a scroll for a new issue would move the field that is being edited.
  const issueCount = hasInlineForm ? 0 : issues.length;
  useLayoutEffect(() => {
    if (isSelected) rowRef.current.scrollIntoView({ block: "nearest" });
  }, [isSelected, issueCount]);
  const toggleVisibility = () =>
    runCommand("set_layer_key", {
      ...getLayerArguments(state, id),
      key_path: ["visible"],
      value: !isVisible,
      is_shared: state.isEditShared,
    });
  return (
    <li data-layer={id} ref={rowRef}>
      <div class={joinClasses({ "layer-row": true, invisible: !isVisible })}>
        <Radio
          group="layer"
          label={id}
          checked={isSelected}
          onSelect={() => selectLayer(id)}
          onClick={() => hasInlineForm && isSelected && selectLayer(null)}
        >
          <LayerThumbnail layer={layer} />
          <b>{id}</b>
          <small>{description}</small>
        </Radio>
        {id !== "board" && (
          <IconButton
            icon={isVisible ? "eye" : "eyeClosed"}
            label={`${isVisible ? "Hide" : "Show"} ${id}`}
            onClick={toggleVisibility}
          />
        )}
      </div>
      {issues.map(({ key, text, isWarning }) => (
        <p key={`${key}${text}`} class={isWarning ? "warning" : "error"}>
          {key ? `${key}: ${text}` : text}
        </p>
      ))}
      {hasInlineForm && isSelected && <LayerForm layer={layer} />}
    </li>
  );
}

export function LayerList() {
  const state = useStore();
  const hasInlineForm = !useMediaQuery(WIDE_QUERY);
  const dropProps = useDropTarget("layer-list", (files) => addImageLayers(files));
  const pickImages = () =>
    openFilePicker(state.constants.imageExtensions, true, (files) => addImageLayers(files));
  const renderRows = (isBuiltIn) =>
    getLayers(state)
      .filter((layer) => layer.isBuiltIn === isBuiltIn)
      .map((layer) => <LayerRow key={layer.id} layer={layer} hasInlineForm={hasInlineForm} />);
  return (
    <div id="layer-list" {...dropProps}>
      <RadioGroup label="Screen" class="segments">
        {Object.entries(SCREEN_LABELS).map(([screen, label]) => (
          <Radio
            key={screen}
            group="screen"
            label={label}
            class={hasScreenError(state, screen) ? "has-error" : ""}
            checked={screen === getScreenName(state)}
            onSelect={() => setState({ previewScene: screen === "play" ? "level" : "end" })}
          >
            {label}
          </Radio>
        ))}
      </RadioGroup>
      <h3 class="list-heading">Your layers</h3>
      <div class="add-layer">
        <Button icon="plus" aria-label="Add an image" onClick={pickImages}>
          Image
        </Button>
        <Button
          icon="plus"
          aria-label="Add a text"
          onClick={() => addLayer("add_layer", { kind: "text" })}
        >
          Text
        </Button>
        <Button
          icon="plus"
          aria-label="Add a colour"
          onClick={() => addLayer("add_layer", { kind: "color" })}
        >
          Colour
        </Button>
      </div>
      <ul>{renderRows(false)}</ul>
      <h3 class="list-heading">Built in</h3>
      <ul>{renderRows(true)}</ul>
    </div>
  );
}

/** The column beside the list, in a wide window. */
export function LayerInspector() {
  const layer = getSelectedLayer(useStore());
  if (!useMediaQuery(WIDE_QUERY)) return null;
  return (
    <aside id="inspector" aria-label="The selected layer">
      {layer ? (
        <LayerForm key={layer.id} layer={layer} />
      ) : (
        <div class="empty-inspector">
          <Icon name="move" />
          <h2>Put anything anywhere</h2>
          <p>Drag a layer on the phone to move it, or a handle to resize it.</p>
          <p>Drop an image on the phone to add it.</p>
        </div>
      )}
    </aside>
  );
}
