// A form row, and a control for each kind of field that the server describes.
//
// Every control takes `field`, `value` and `onChange(value, inputElement)`. Text controls also
// take `onCommit`, which is called on blur and on Enter.
import { useLayoutEffect, useRef } from "preact/hooks";
import { setUploadErrors } from "./api.js";
import { ColorListControl, ColorPicker } from "./color_fields.jsx";
import { Button, Icon, IconButton, joinClasses, Radio, RadioGroup, Select } from "./controls.jsx";
import { openFilePicker, useDropTarget } from "./file_drop.js";
import { OverrideNote } from "./overrides.jsx";
import { SoundButton } from "./sound_button.jsx";
import { useStore } from "./store.jsx";
import { CaptionsControl, MovesControl, RangeControl } from "./video_fields.jsx";

const MAX_CHIP_COUNT = 12; // a single choice among more than this is a select

export const getFieldId = (field) => `field-${field.keyPath.join("-")}`;

export function TextInput({ field, value, onChange, onCommit, as: Tag = "input", ...props }) {
  return (
    <Tag
      id={getFieldId(field)}
      type={Tag === "input" ? "text" : undefined}
      autocomplete="off"
      value={String(value ?? "")}
      aria-invalid={Boolean(field.error)}
      onInput={({ currentTarget }) => onChange(currentTarget.value, currentTarget)}
      onChange={onCommit}
      onBlur={onCommit}
      {...props}
    />
  );
}

function TextControl(props) {
  return (
    <TextInput dir="auto" placeholder={props.field.default || props.field.example} {...props} />
  );
}

function NumberControl(props) {
  const placeholder = props.field.default ?? "–";
  return <TextInput class="number" inputmode="decimal" placeholder={placeholder} {...props} />;
}

function JsonControl(props) {
  return <TextInput as="textarea" rows={5} spellcheck={false} {...props} />;
}

function SwitchControl({ field, value, onChange }) {
  const isChecked = Boolean(value ?? field.default);
  return (
    <input
      id={getFieldId(field)}
      class="switch"
      type="checkbox"
      role="switch"
      checked={isChecked}
      aria-checked={isChecked}
      onChange={({ currentTarget }) => onChange(currentTarget.checked)}
    />
  );
}

function ThemeSample({ colors: [top, bottom, button] }) {
  return <i class="theme" style={{ "--top": top, "--bottom": bottom, "--button": button }} />;
}

function ChoiceControl({ field, value, onChange }) {
  const id = getFieldId(field);
  const choices = [...(field.default ? [] : [{ value: "", label: field.unset }]), ...field.choices];
  const selectedValue = value || field.default || "";
  if (choices.length > MAX_CHIP_COUNT) {
    return (
      <Select
        id={id}
        label={field.label}
        choices={choices}
        value={selectedValue}
        onSelect={onChange}
      />
    );
  }
  return (
    <RadioGroup label={field.label} class={choices[0].colors ? "themes" : "chips"}>
      {choices.map((choice) => (
        <Radio
          key={choice.value}
          group={id}
          label={choice.label}
          checked={choice.value === selectedValue}
          onSelect={() => onChange(choice.value)}
        >
          {choice.colors && <ThemeSample colors={choice.colors} />}
          {choice.label}
        </Radio>
      ))}
    </RadioGroup>
  );
}

function ChoiceListControl({ field, value: selectedValues, onChange }) {
  function toggleValue(value, isChecked) {
    const otherValues = selectedValues.filter((selectedValue) => selectedValue !== value);
    onChange(isChecked ? [...otherValues, value] : otherValues);
  }
  return (
    <fieldset class="chips" aria-label={field.label}>
      {field.choices.map(({ value, label, isDisabled }) => (
        <label key={value} class="option">
          <input
            type="checkbox"
            checked={selectedValues.includes(value) && !isDisabled}
            disabled={isDisabled}
            onChange={({ currentTarget }) => toggleValue(value, currentTarget.checked)}
          />
          {label}
        </label>
      ))}
    </fieldset>
  );
}

function ColorControl(props) {
  const { field, value, onChange } = props;
  return (
    <div class="color">
      <TextInput placeholder="auto" spellcheck={false} {...props} />
      <ColorPicker label={`Pick: ${field.label}`} color={value} onChange={onChange} />
    </div>
  );
}

const CONTROLS = {
  text: TextControl,
  number: NumberControl,
  json: JsonControl,
  switch: SwitchControl,
  choice: ChoiceControl,
  color: ColorControl,
  range: RangeControl,
  moves: MovesControl,
  captions: CaptionsControl,
};
const LIST_CONTROLS = { choice: ChoiceListControl, color: ColorListControl };

export function FieldControl(props) {
  const { kind, container } = props.field;
  const Control = (container === "list" && LIST_CONTROLS[kind]) || CONTROLS[kind];
  return <Control {...props} />;
}

const formatValue = (value) =>
  value && typeof value === "object" ? Object.values(value).join(", ") : String(value ?? "");

export function DraftError({ draft, serverValue }) {
  const errorRef = useRef();
  useLayoutEffect(() => {
    errorRef.current.scrollIntoView({ block: "nearest" });
  }, []);
  const conflictMessage = `This field was changed elsewhere, to “${formatValue(serverValue)}”.`;
  return (
    <div class="draft-error" ref={errorRef}>
      <p class="error" role="alert">
        {draft.hasConflict ? conflictMessage : draft.error}
      </p>
      {draft.hasConflict && <Button onClick={draft.overwrite}>Keep mine</Button>}
      <Button onClick={draft.discard}>{draft.hasConflict ? "Discard mine" : "Discard"}</Button>
    </div>
  );
}

/** The label, the control in `children`, and the error of `draft` or else of `field`. */
export function FieldRow({ field, draft, children, ...props }) {
  const uploadErrors = useStore().uploadErrors[field.keyPath] ?? [];
  const isInline = ["switch", "number", "color"].includes(field.kind) && field.container !== "list";
  return (
    <div
      class={joinClasses({ row: true, inline: isInline, "file-row": field.accept })}
      data-field={field.keyPath.join(".")}
      {...props}
    >
      <div class="field-label">
        <label for={getFieldId(field)}>{field.label}</label>
        {field.description && <small>{field.description}</small>}
      </div>
      {children}
      {draft && <OverrideNote keyPath={field.keyPath} />}
      {uploadErrors.length > 0 && (
        <div class="draft-error">
          <p class="error" role="alert">
            {uploadErrors.join(" ")}
          </p>
          <Button onClick={() => setUploadErrors(field.keyPath, [])}>Dismiss</Button>
        </div>
      )}
      {draft?.error ? (
        <DraftError draft={draft} serverValue={field.value} />
      ) : (
        field.error && (
          <p class="error" role="alert">
            {field.error}
          </p>
        )
      )}
    </div>
  );
}

export const getFileUrl = ({ styleKey }, name) =>
  `file?${new URLSearchParams({ name, style: styleKey })}`;

function FileThumbnail({ field, fileName }) {
  const { view } = useStore();
  if (field.kind !== "picture" || !fileName || field.error) return <Icon name={field.kind} />;
  return <img src={getFileUrl(view, fileName)} alt="" />;
}

/** A field that holds one file name, a list of them, or an object of them by name. */
export function FileRow({ field, draft, onChange, onFiles }) {
  const id = getFieldId(field);
  const isMultiple = field.container !== "single";
  const fileName = isMultiple ? null : draft.value;
  const entries = isMultiple ? Object.entries(draft.value) : [];
  const soundName = field.kind === "sound" && (field.value || field.builtInSound);
  const dropProps = useDropTarget(id, (files) => onFiles(isMultiple ? files : files.slice(0, 1)));

  function removeEntry(removedKey) {
    const remaining = entries.filter(([key]) => key !== removedKey);
    const isList = field.container === "list";
    onChange(isList ? remaining.map(([, name]) => name) : Object.fromEntries(remaining));
  }

  return (
    <FieldRow
      field={{ ...field, description: fileName || field.description }}
      draft={draft}
      {...dropProps}
    >
      <button
        type="button"
        id={id}
        class={joinClasses({ "file-button": true, filled: fileName })}
        onClick={() => openFilePicker(field.accept, isMultiple, onFiles)}
      >
        <FileThumbnail field={field} fileName={fileName} />
      </button>
      <div class="file-actions">
        {soundName && !field.error && <SoundButton name={soundName} label={field.label} />}
        {fileName && (
          <IconButton icon="close" label={`Remove ${fileName}`} onClick={() => onChange(null)} />
        )}
      </div>
      {entries.length > 0 && (
        <ul>
          {entries.map(([key, name]) => (
            <li key={key}>
              <FileThumbnail field={field} fileName={name} />
              <span>{name}</span>
              <IconButton icon="close" label={`Remove ${name}`} onClick={() => removeEntry(key)} />
            </li>
          ))}
        </ul>
      )}
    </FieldRow>
  );
}
