// The controls of the `video` keys that no general control suits. They take the props that
// fields.jsx describes.
import { runCommand } from "./api.js";
import { Button, formatCount, IconButton } from "./controls.jsx";
import { setState, useStore } from "./store.jsx";

const NEW_CAPTION_SECONDS = 2;

function PartInput({ value, onInput, onCommit, ...props }) {
  return (
    <input
      type="text"
      autocomplete="off"
      value={String(value ?? "")}
      onInput={({ currentTarget }) => onInput(currentTarget.value, currentTarget)}
      onBlur={onCommit}
      {...props}
    />
  );
}

const NumberInput = (props) => <PartInput class="number" inputmode="decimal" {...props} />;

export function RangeControl({ field, value, onChange, onCommit }) {
  const ends = Array.isArray(value) ? value : [value, value];
  const renderInput = (index, name) => (
    <NumberInput
      aria-label={`${field.label}: ${name}`}
      placeholder={name}
      value={ends[index]}
      onInput={(text, input) => onChange(ends.toSpliced(index, 1, text), input)}
      onCommit={onCommit}
    />
  );
  return (
    <div class="input-row">
      {renderInput(0, "first")} to {renderInput(1, "last")}
    </div>
  );
}

export function MovesControl({ value: moves, onChange }) {
  const { levels } = useStore().view;
  function startRecording() {
    setState({ isSolutionVisible: false });
    runCommand("start_video_moves");
  }
  return (
    <div class="input-row">
      <Button icon="record" disabled={!levels.length} onClick={startRecording}>
        Record moves
      </Button>
      {moves && (
        <>
          <span class="spacer">{formatCount(moves.length, "move")}</span>
          <IconButton icon="close" label="Remove the moves" onClick={() => onChange(null)} />
        </>
      )}
    </div>
  );
}

const getTranslations = (text) => (text && typeof text === "object" ? text : { en: text });

/** Returns `text` with `translation` for `language`. A plain string is the English text. */
function setTranslation(text, language, translation) {
  const entries = Object.entries({ ...getTranslations(text), [language]: translation });
  const translations = Object.fromEntries(entries.filter(([, item]) => item));
  return Object.keys(translations).some((tag) => tag !== "en") ? translations : translations.en;
}

export function CaptionsControl({ value, onChange, onCommit }) {
  const { language } = useStore().view;
  const captions = Array.isArray(value) ? value : [];
  const update = (index, changes, input) =>
    onChange(captions.toSpliced(index, 1, { ...captions[index], ...changes }), input);

  function addCaption() {
    const start = Math.max(0, ...captions.map((caption) => Number(caption?.end) || 0));
    const text = setTranslation("", language, "Your caption");
    onChange([...captions, { text, start, end: start + NEW_CAPTION_SECONDS }]);
  }

  return (
    <div class="captions">
      {captions.map((caption, index) => (
        <div key={index} class="input-row">
          <PartInput
            aria-label={`Caption ${index + 1}`}
            dir="auto"
            placeholder={getTranslations(caption?.text).en}
            value={getTranslations(caption?.text)[language]}
            onInput={(text, input) =>
              update(index, { text: setTranslation(caption?.text, language, text) }, input)
            }
            onCommit={onCommit}
          />
          {["start", "end"].map((key) => (
            <NumberInput
              key={key}
              aria-label={`Caption ${index + 1}: ${key}`}
              title={`Its ${key}, in seconds`}
              placeholder={key}
              value={caption?.[key]}
              onInput={(text, input) => update(index, { [key]: text }, input)}
              onCommit={onCommit}
            />
          ))}
          <IconButton
            icon="close"
            label={`Remove caption ${index + 1}`}
            onClick={() => onChange(captions.toSpliced(index, 1))}
          />
        </div>
      ))}
      <Button icon="plus" onClick={addCaption}>
        Add a caption
      </Button>
    </div>
  );
}
