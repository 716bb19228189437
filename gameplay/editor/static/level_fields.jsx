// The controls of the Level tab, and their binding to the selected level.
import { IconButton, Radio, RadioGroup } from "./controls.jsx";
import { getFieldId, TextInput } from "./fields.jsx";
import { useStore } from "./store.jsx";

/** A draft binding for a field of the level at `levelIndex`. `readValue` takes the level. */
export function createLevelBinding(levelIndex, field, { readValue, ...binding }) {
  return {
    ...binding,
    id: `level-${levelIndex}-${getFieldId(field)}`,
    label: `Level ${levelIndex + 1}, ${field.label}`,
    isLevelScoped: true,
    arguments: { ...binding.arguments, level_index: levelIndex },
    readValue: (view) =>
      view.level && view.levelIndex === levelIndex ? readValue(view) : undefined,
  };
}

export function Stepper({ field, draft, onStep }) {
  const { label, value, minimum, maximum, enabledValue } = field;

  function stepValue(offset) {
    draft.discard();
    onStep(offset);
  }

  return (
    <div class="stepper">
      <IconButton
        icon="minus"
        label={`${label}: less`}
        disabled={value <= minimum}
        onClick={() => stepValue(-1)}
      />
      <TextInput
        field={{ ...field, error: draft.error }}
        inputmode="numeric"
        placeholder="none"
        // A field that has `enabledValue` is off at 0.
        value={enabledValue && draft.value === 0 ? "" : draft.value}
        onChange={draft.edit}
        onCommit={draft.commit}
      />
      <IconButton
        icon="plus"
        label={`${label}: more`}
        disabled={value >= maximum}
        onClick={() => stepValue(1)}
      />
    </div>
  );
}

/** A choice of one colour that the level uses or, unless `isRequired`, of none. */
export function SwatchPicker({ field, draft, isRequired }) {
  const { swatches } = useStore().view.level;
  const choices = swatches.filter(
    ({ color, pieceCount }) => color && (pieceCount > 0 || color === draft.value),
  );
  if (!isRequired) choices.unshift({ color: "", name: "None" });
  return (
    <RadioGroup label={field.label} class="swatch-picker">
      {choices.map(({ color, name, displayColor }) => (
        <Radio
          key={color}
          group={getFieldId(field)}
          label={name}
          title={name}
          class={color ? "swatch" : "swatch automatic"}
          style={{ "--color": displayColor ?? "var(--border-color)" }}
          checked={color === draft.value}
          onSelect={() => draft.submit(color)}
        >
          {!color && name}
        </Radio>
      ))}
    </RadioGroup>
  );
}
