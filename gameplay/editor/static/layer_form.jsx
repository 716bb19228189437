// The form of the selected layer: its keys, its events and its bindings.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { postJson, runCommand, uploadLayerFile } from "./api.js";
import { Button, Icon, IconButton, joinClasses, Segments, Select } from "./controls.jsx";
import { openDialog, PromptForm } from "./dialog.jsx";
import { useDraft } from "./drafts.js";
import { FieldControl, FieldRow, FileRow, getFieldId, TextInput } from "./fields.jsx";
import { openFilePicker } from "./file_drop.js";
import {
  addLayer,
  getAdWindow,
  getLayerArguments,
  getOrientation,
  getRenderedLayer,
  getScreenName,
  removeLayer,
  selectLayer,
} from "./layers.js";
import { toGeometry } from "./snapping.js";
import { SoundButton } from "./sound_button.jsx";
import { setState, useStore } from "./store.jsx";

const GEOMETRY_KEYS = ["x", "y", "width", "height"];
const APPEARANCE_KEYS = ["image", "fit", "text", "color", "animation", "opacity", "angle", "z"];
const EVENT_KEYS = [
  "image",
  "text",
  "animation",
  "sound",
  "seconds",
  "visible",
  "color",
  "opacity",
  "angle",
  "z",
  "fit",
];
const SECTION_TITLES = ["Appearance", "Events", "Bindings"];
const ORIENTATION_LABELS = { portrait: "Portrait", landscape: "Landscape" };
const EVENT_LABELS = {
  start: "Start",
  idle: "Idle",
  move: "Any move",
  mistake: "Mistake",
  complete: "Tube or match done",
  progress25: "25% solved",
  progress50: "50% solved",
  progress75: "75% solved",
  win: "Win",
  lose: "Loss",
};
const VISIBILITY_CHOICES = [
  { value: "", label: "unchanged" },
  { value: true, label: "shown" },
  { value: false, label: "hidden" },
];
const SIGNALS = ["progress", "time"];
// By key: its label, and the `[from, to]` of a new binding, given the layer's geometry.
const BOUND_KEYS = {
  fill: ["Fill", () => [1, 0]],
  opacity: ["Opacity", () => [1, 0]],
  scale: ["Scale", () => [1, 1.5]],
  x: ["X", ({ x = 0.5 }) => [x, x < 0.5 ? 0.85 : 0.15]],
  y: ["Y", ({ y = 0.5 }) => [y, y < 0.5 ? 0.85 : 0.15]],
};
const UPLOAD_CHOICE = "/"; // no sound has this name

/** The description and the draft of the field at `keyPath` within `layer`. */
function useLayerField(layer, keyPath) {
  const state = useStore();
  const { language } = state.view;
  const layerArguments = getLayerArguments(state, layer.id);
  const { screen, orientation } = layerArguments;
  const key = keyPath.join(".");
  const description = state.constants.layerForm.fields[keyPath.at(-1)];
  const isSplit = String(layer.values.portrait[key]) !== String(layer.values.landscape[key]);
  const notes = [
    isSplit && !GEOMETRY_KEYS.includes(key) && `${ORIENTATION_LABELS[orientation]} only.`,
    language !== "en" && ["image", "text"].includes(keyPath.at(-1)) && `In ${language}.`,
  ];
  const field = {
    ...description,
    keyPath: ["scene", screen, layer.id, orientation, ...keyPath],
    description: notes.filter(Boolean).join(" ") || description?.description,
    value: layer.values[orientation][key] ?? null,
    error: layer.errors.find((error) => error.key === key)?.text,
  };
  const binding = {
    id: `${getFieldId(field)}-${language}`,
    label: `${layer.id}: ${key}`,
    command: "set_layer_key",
    arguments: {
      ...layerArguments,
      key_path: keyPath,
      language,
      is_shared: state.isEditShared,
      is_typed: keyPath[0] === "bind" || ["text", "number", "color"].includes(field.kind),
    },
    valueKey: "value",
    readValue(view) {
      const values = view.layers[screen].find(({ id }) => id === layer.id)?.values[orientation];
      return values && view.language === language ? (values[key] ?? null) : undefined;
    },
  };
  return { field, draft: useDraft(binding, field.value) };
}

function SelectRow({ field, draft, choices, onSelect, children }) {
  return (
    <FieldRow field={field} draft={draft} class="row inline">
      <div class="file-actions">
        {children}
        <Select
          id={getFieldId(field)}
          label={field.label}
          choices={choices}
          value={draft.value}
          onSelect={onSelect}
        />
      </div>
    </FieldRow>
  );
}

function KeyRow({ layer, keyPath }) {
  const { soundNames } = useStore().constants.layerForm;
  const { field, draft } = useLayerField(layer, keyPath);
  const rowProps = { field, draft };

  async function uploadFiles([file]) {
    const fileName = await uploadLayerFile(file, field.kind, field.keyPath);
    if (fileName) draft.submit(fileName);
  }

  if (field.kind === "picture") {
    // The server's value is displayed, since it serves thumbnails only of files that it references.
    return (
      <FileRow
        {...rowProps}
        draft={{ ...draft, value: field.value }}
        onChange={draft.submit}
        onFiles={uploadFiles}
      />
    );
  }
  if (field.kind === "sound") {
    const names = new Set([...soundNames, draft.value].filter(Boolean));
    const choices = [
      { value: "", label: "none" },
      ...[...names].map((name) => ({ value: name, label: name })),
      { value: UPLOAD_CHOICE, label: "A file…" },
    ];
    function selectSound(name) {
      if (name !== UPLOAD_CHOICE) return draft.submit(name);
      openFilePicker(field.accept, false, uploadFiles);
      setState({}); // a render restores the select's value, in case the dialog is cancelled
    }
    return (
      <SelectRow {...rowProps} choices={choices} onSelect={selectSound}>
        {field.value && <SoundButton name={field.value} label={field.value} />}
      </SelectRow>
    );
  }
  if (field.kind === "switch") {
    const selectVisibility = (value) => draft.submit(value ? value === "true" : null);
    return <SelectRow {...rowProps} choices={VISIBILITY_CHOICES} onSelect={selectVisibility} />;
  }
  if (field.kind === "choice") {
    const unsetLabel = keyPath.length > 1 ? "unchanged" : "default";
    const choices = [{ value: "", label: unsetLabel }, ...field.choices];
    return <SelectRow {...rowProps} choices={choices} onSelect={draft.submit} />;
  }
  return (
    <FieldRow {...rowProps}>
      <FieldControl
        field={field}
        value={draft.value}
        onChange={draft.submit}
        onCommit={draft.commit}
      />
    </FieldRow>
  );
}

/** A row for each of `keys` that is set, or that would have an effect on `layer`. */
function KeyRows({ layer, parentPath, keys }) {
  const values = layer.values[getOrientation(useStore())];
  const hasImage =
    ["background", "logo", "icon"].includes(layer.id) ||
    [["image"], [...parentPath, "image"]].some((keyPath) => keyPath.join(".") in values);
  const isApplicable = (key) => !layer.unsupportedKeys.includes(key) && (key !== "fit" || hasImage);
  return keys
    .filter((key) => isApplicable(key) || [...parentPath, key].join(".") in values)
    .map((key) => <KeyRow key={key} layer={layer} keyPath={[...parentPath, key]} />);
}

function GeometryInput({ layer, keyPath, placeholder }) {
  const { field, draft } = useLayerField(layer, keyPath);
  return (
    <FieldRow
      field={{ ...field, description: "" }}
      draft={draft}
      class="row"
      title={field.description}
    >
      <TextInput
        field={field}
        value={draft.value}
        placeholder={placeholder}
        inputmode="decimal"
        onChange={draft.submit}
        onCommit={draft.commit}
      />
    </FieldRow>
  );
}

function GeometryInputs({ layer, parentPath, placeholders = {} }) {
  return (
    <div class="geometry">
      {GEOMETRY_KEYS.map((key) => (
        <GeometryInput
          key={key}
          layer={layer}
          keyPath={[...parentPath, key]}
          placeholder={placeholders[key] ?? "–"}
        />
      ))}
    </div>
  );
}

function EventRow({ layer, event, isOpen, onToggle }) {
  const values = layer.values[getOrientation(useStore())];
  const prefix = `on.${event}.`;
  const changedKeys = Object.keys(values)
    .filter((key) => key.startsWith(prefix))
    .map((key) => key.slice(prefix.length));
  const hasError = layer.errors.some(({ key }) => key.startsWith(prefix));
  const label = EVENT_LABELS[event];
  const rowRef = useRef();
  useLayoutEffect(() => {
    if (isOpen) rowRef.current.scrollIntoView({ block: "nearest" });
  }, [isOpen]);
  return (
    <li data-event={event} ref={rowRef}>
      <div class={joinClasses({ "event-row": true, active: changedKeys.length })}>
        <button type="button" aria-label={label} aria-expanded={isOpen} onClick={onToggle}>
          <Icon name="next" />
          <b class={hasError ? "has-error" : ""}>{label}</b>
          <small>{changedKeys.join(", ")}</small>
        </button>
        <IconButton
          icon="play"
          label={`Fire: ${label}`}
          onClick={() => getAdWindow().playable?.fireSceneEvent(event)}
        />
      </div>
      {isOpen && (
        <div class="event-fields">
          <KeyRows layer={layer} parentPath={["on", event]} keys={EVENT_KEYS} />
          <GeometryInputs layer={layer} parentPath={["on", event]} />
        </div>
      )}
    </li>
  );
}

function Events({ layer }) {
  const state = useStore();
  const [openEvent, setOpenEvent] = useState(null);
  const { events } = state.constants.layerForm;
  const keys = Object.keys(layer.values[getOrientation(state)]);
  const isListed = (event) =>
    events[getScreenName(state)].includes(event) ||
    keys.some((key) => key.startsWith(`on.${event}.`));
  return (
    <ul>
      {events.play.filter(isListed).map((event) => (
        <EventRow
          key={event}
          layer={layer}
          event={event}
          isOpen={event === openEvent}
          onToggle={() => setOpenEvent(event === openEvent ? null : event)}
        />
      ))}
    </ul>
  );
}

function BindingRow({ layer, keyPath, label }) {
  const { field, draft } = useLayerField(layer, keyPath);
  const range = [draft.value?.[0] ?? "", draft.value?.[1] ?? ""];
  const renderInput = (name, index) => (
    <TextInput
      field={index ? { ...field, keyPath: [...field.keyPath, name] } : field}
      aria-label={`${label}: ${name}`}
      inputmode="decimal"
      value={range[index]}
      onChange={(value, inputElement) => draft.submit(range.with(index, value), inputElement)}
      onCommit={draft.commit}
    />
  );
  return (
    <FieldRow field={{ ...field, label, description: "" }} draft={draft} class="row">
      <div class="range">
        <small>from</small>
        {renderInput("from", 0)}
        <small>to</small>
        {renderInput("to", 1)}
        <IconButton icon="close" label={`Remove: ${label}`} onClick={() => draft.submit(null)} />
      </div>
    </FieldRow>
  );
}

function Bindings({ layer, geometry }) {
  const state = useStore();
  const values = layer.values[getOrientation(state)];
  const bindings = SIGNALS.flatMap((signal) =>
    Object.entries(BOUND_KEYS).map(([key, [label]]) => ({
      key,
      value: `bind.${signal}.${key}`,
      label: `${label} follows ${signal}`,
    })),
  );
  const choices = bindings.filter(
    ({ key, value }) => !(value in values || layer.unsupportedKeys.includes(`bind.${key}`)),
  );

  function addBinding(dottedPath) {
    const keyPath = dottedPath.split(".");
    runCommand("set_layer_key", {
      ...getLayerArguments(state, layer.id),
      key_path: keyPath,
      value: BOUND_KEYS[keyPath[2]][1](geometry),
      is_shared: state.isEditShared && !GEOMETRY_KEYS.includes(keyPath[2]),
    });
  }

  return (
    <>
      <p class="form-hint">
        A bound key goes from one value to another as the board is solved, or as time runs out.
      </p>
      {bindings
        .filter(({ value }) => value in values)
        .map(({ value, label }) => (
          <BindingRow key={value} layer={layer} keyPath={value.split(".")} label={label} />
        ))}
      <Select
        label="Add a binding"
        choices={[{ value: "", label: "Follow progress or time…" }, ...choices]}
        value=""
        onSelect={addBinding}
      />
    </>
  );
}

function openRenameDialog(screen, id) {
  async function renameLayer({ name }) {
    const response = await postJson("do/rename_layer", { screen, layer_id: id, name });
    if (!response.error) selectLayer(name.trim());
    return response;
  }
  openDialog(
    "Rename the layer",
    <PromptForm
      fields={[{ keyPath: ["name"], kind: "text", label: "Name" }]}
      initialValues={{ name: id }}
      submitLabel="Rename"
      onSubmit={renameLayer}
    />,
  );
}

function LayerTitle({ layer: { id, isBuiltIn, hasKeys } }) {
  const screen = getScreenName(useStore());
  return (
    <header>
      <h2>{id}</h2>
      {isBuiltIn ? (
        <Button icon="restart" disabled={!hasKeys} onClick={() => removeLayer(id)}>
          Reset
        </Button>
      ) : (
        <>
          <IconButton
            icon="pen"
            label="Rename the layer"
            onClick={() => openRenameDialog(screen, id)}
          />
          <IconButton
            icon="copy"
            label="Duplicate the layer"
            onClick={() => addLayer("copy_layer", { layer_id: id })}
          />
          <IconButton icon="trash" label="Delete the layer" onClick={() => removeLayer(id)} />
        </>
      )}
    </header>
  );
}

export function LayerForm({ layer }) {
  const state = useStore();
  const { layerSection } = state;
  const orientationLabel = ORIENTATION_LABELS[getOrientation(state)];
  const rect = getRenderedLayer(state, layer.id)?.rect;
  const geometry = Object.fromEntries(
    Object.entries(rect ? toGeometry(rect, state.adSnapshot.size) : {}).map(([key, value]) => [
      key,
      Number(value.toFixed(3)),
    ]),
  );
  return (
    <div class="layer-form">
      <LayerTitle layer={layer} />
      <section>
        <h3>Position in {orientationLabel}</h3>
        <GeometryInputs layer={layer} parentPath={[]} placeholders={geometry} />
      </section>
      <Segments
        label="Part of the layer"
        class="form-tabs"
        choices={SECTION_TITLES.map((title) => [title, title])}
        value={layerSection}
        onSelect={(title) => setState({ layerSection: title })}
      />
      <section>
        <Segments
          label="Edits apply to"
          choices={[
            [true, "Both ways"],
            [false, `${orientationLabel} only`],
          ]}
          value={state.isEditShared}
          onSelect={(isEditShared) => setState({ isEditShared })}
        />
        {layerSection === "Appearance" && (
          <KeyRows layer={layer} parentPath={[]} keys={APPEARANCE_KEYS} />
        )}
        {layerSection === "Events" && <Events layer={layer} />}
        {layerSection === "Bindings" && <Bindings layer={layer} geometry={geometry} />}
      </section>
    </div>
  );
}
