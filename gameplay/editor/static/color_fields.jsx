// The colour picker, and the ordered list of piece colours.
import { Icon, IconButton, joinClasses } from "./controls.jsx";
import { useStore } from "./store.jsx";

const DEFAULT_PICKER_COLOR = "#5b6cff";
const COLOR_DRAG_TYPE = "application/x-color-index";
const GRIP_ICON = "M9 6v.1M15 6v.1M9 12v.1M15 12v.1M9 18v.1M15 18v.1";

const isHexColor = (text) => /^#[0-9a-f]{6}([0-9a-f]{2})?$/i.test(text);

export function ColorPicker({ label, color, onChange }) {
  const isSet = isHexColor(color);
  const alpha = isSet ? color.slice(7) : ""; // the native picker has none
  return (
    <span
      class={joinClasses({ "color-picker": true, unset: !isSet })}
      style={{ "--color": isSet ? color : null }}
    >
      {!isSet && <Icon name="plus" />}
      <input
        type="color"
        aria-label={label}
        value={isSet ? color.slice(0, 7).toLowerCase() : DEFAULT_PICKER_COLOR}
        onInput={({ currentTarget }) => onChange(currentTarget.value + alpha)}
      />
    </span>
  );
}

/** The last row appends a colour. Rows are matched by index, so focus and an open picker stay. */
export function ColorListControl({ field, value: colors, onChange, onCommit }) {
  const { palette } = useStore().constants;

  function moveColor(sourceIndex, targetIndex) {
    onChange(colors.toSpliced(sourceIndex, 1).toSpliced(targetIndex, 0, colors[sourceIndex]));
  }

  function handleInput({ currentTarget: input, inputType }, index) {
    const pastedColors = input.value.split(/[\s,;]+/).filter(Boolean);
    if (inputType === "insertFromPaste" && pastedColors.length > 1) {
      onChange(colors.toSpliced(index, 1, ...pastedColors));
    } else if (!input.value && index === colors.length - 1) {
      onChange(colors.slice(0, -1), input);
    } else {
      onChange(colors.toSpliced(index, 1, input.value), input);
    }
  }

  function handleDrop({ dataTransfer }, index) {
    const sourceIndex = dataTransfer.getData(COLOR_DRAG_TYPE);
    if (sourceIndex) moveColor(Number(sourceIndex), index);
  }

  const renderRow = (color, index) => {
    const label = `${field.label} ${index + 1}`;
    const isInvalid = color !== null && Boolean(field.error) && !isHexColor(field.value[index]);
    return (
      <li key={index} onDrop={(event) => handleDrop(event, index)}>
        {/* biome-ignore lint/a11y/noStaticElementInteractions: the arrow buttons do the same */}
        <span
          class="grip"
          draggable={color !== null}
          onDragStart={({ dataTransfer, currentTarget }) => {
            dataTransfer.setData(COLOR_DRAG_TYPE, String(index));
            dataTransfer.setDragImage(currentTarget.parentElement, 0, 0);
          }}
        >
          {color !== null && <Icon name={GRIP_ICON} />}
          <i style={{ "--color": palette[index] }} title="The colour that it replaces" />
        </span>
        <ColorPicker
          label={`Pick: ${label}`}
          color={isHexColor(color) ? color : field.value[index]}
          onChange={(newColor) => onChange(colors.toSpliced(index, 1, newColor))}
        />
        <input
          type="text"
          aria-label={label}
          aria-invalid={isInvalid}
          autocomplete="off"
          spellcheck={false}
          placeholder="#rrggbb"
          value={color ?? ""}
          onInput={(event) => handleInput(event, index)}
          onBlur={onCommit}
        />
        {color !== null && (
          <>
            <IconButton
              icon="up"
              label={`Move up: ${label}`}
              disabled={index === 0}
              onClick={() => moveColor(index, index - 1)}
            />
            <IconButton
              icon="down"
              label={`Move down: ${label}`}
              disabled={index === colors.length - 1}
              onClick={() => moveColor(index, index + 1)}
            />
            <IconButton
              icon="close"
              label={`Remove: ${label}`}
              onClick={() => onChange(colors.toSpliced(index, 1))}
            />
          </>
        )}
      </li>
    );
  };
  const rows = colors.length < palette.length ? [...colors, null] : colors;
  return <ul class="color-list">{rows.map(renderRow)}</ul>;
}
