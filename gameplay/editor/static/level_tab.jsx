// The Level tab: the selected level's position, properties, shape and tutorial, and its selected piece.
import { runCommand, uploadFile } from "./api.js";
import { Button, formatCount, IconButton, Select } from "./controls.jsx";
import { useDraft } from "./drafts.js";
import { FieldControl, FieldRow } from "./fields.jsx";
import { openFilePicker } from "./file_drop.js";
import { createLevelBinding, Stepper, SwatchPicker } from "./level_fields.jsx";
import { runReorderCommand } from "./levels.jsx";
import { QueueSection } from "./queue.jsx";
import { setState, useStore } from "./store.jsx";
import { startPlaytest } from "./toolbar.jsx";

/** A property of the level or, if `piece` is an index, of that piece. */
function PropertyRow({ property, levelIndex, piece }) {
  const { name, kind, value } = property;
  const scope = piece === undefined ? "level" : "piece";
  const field = scope === "piece" ? { ...property, keyPath: [scope, piece, name] } : property;
  function readValue({ level }) {
    const owner = scope === "level" ? level : level.piece?.index === piece && level.piece;
    return owner.properties?.find((candidate) => candidate.name === name)?.value;
  }
  const binding = createLevelBinding(levelIndex, field, {
    command: `set_${scope}_property`,
    arguments: { name, piece },
    valueKey: "value",
    readValue,
  });
  const draft = useDraft(binding, value);
  const stepValue = (offset) => runCommand(`step_${scope}_property`, { name, piece, offset });
  return (
    <FieldRow field={field} draft={draft}>
      {kind === "switch" && (
        <FieldControl field={field} value={draft.value} onChange={draft.submit} />
      )}
      {kind === "swatch" && <SwatchPicker field={field} draft={draft} />}
      {kind === "number" && <Stepper field={field} draft={draft} onStep={stepValue} />}
    </FieldRow>
  );
}

function PieceSection({ piece: { index, title, properties }, levelIndex }) {
  return (
    <section id="piece" aria-label={title}>
      <div class="piece-title">
        <h3>{title}</h3>
        <IconButton icon="close" label="Deselect" onClick={() => runCommand("select_piece")} />
      </div>
      {properties.map((property) => (
        <PropertyRow
          key={`${levelIndex}-${index}-${property.name}`}
          property={property}
          levelIndex={levelIndex}
          piece={index}
        />
      ))}
    </section>
  );
}

/** Names the settings that only the Select tool reveals, and activates that tool. */
function PieceHint({ tools }) {
  const { toolName } = useStore();
  const tool = tools.find(({ selectsPiece }) => selectsPiece);
  if (!tool) return null;
  const { name, icon, pieceName, settingLabels } = tool;
  return (
    <section id="piece-hint">
      <h3>One {pieceName}</h3>
      <div class="control-pair">
        <Button icon={icon} onClick={() => setState({ toolName: name })}>
          {toolName === name ? `Now tap a ${pieceName} on the board` : `Choose a ${pieceName}`}
        </Button>
      </div>
      <small>Its settings: {settingLabels.join(", ").toLowerCase()}.</small>
    </section>
  );
}

function ShapeSection({ shapeNames }) {
  const { imageExtensions } = useStore().constants;
  const choices = shapeNames.map((name) => ({ value: name, label: name }));
  return (
    <section>
      <h3>Shape</h3>
      <div class="control-pair">
        <Select
          label="Shape"
          choices={[{ value: "", label: "Choose a shape…" }, ...choices]}
          value=""
          onSelect={(name) => runCommand("apply_shape", { name })}
        />
        <Button
          icon="picture"
          onClick={() => openFilePicker(imageExtensions, false, ([file]) => uploadFile(file))}
        >
          Image
        </Button>
      </div>
      <small>Refills the board. You can also drop an image on it.</small>
    </section>
  );
}

function TutorialTextRow({ text, stepIndex, levelIndex, language }) {
  const field = {
    keyPath: ["tutorial", language, stepIndex],
    kind: "text",
    label: `Move ${stepIndex + 1}`,
    value: text,
    default: `What the hand says (${language}), if anything`,
  };
  const binding = createLevelBinding(levelIndex, field, {
    command: "set_tutorial_text",
    arguments: { step: stepIndex, language },
    valueKey: "text",
    readValue: (view) => (view.language === language ? view.level.tutorial[stepIndex] : undefined),
  });
  const draft = useDraft(binding, text);
  return (
    <FieldRow field={field} draft={draft}>
      <FieldControl
        field={{ ...field, error: draft.error }}
        value={draft.value}
        onChange={draft.submit}
        onCommit={draft.commit}
      />
    </FieldRow>
  );
}

function TutorialSection({ view: { level, levelIndex, language } }) {
  const { tutorial: texts, hasTutorial, analysis } = level;
  return (
    <section>
      <h3>Tutorial</h3>
      {texts.map((text, index) => (
        <TutorialTextRow
          key={`${levelIndex}-${language}-${index}`}
          text={text}
          stepIndex={index}
          levelIndex={levelIndex}
          language={language}
        />
      ))}
      <div class="control-pair">
        <Button
          icon="record"
          disabled={analysis.status !== "winnable"}
          onClick={() => startPlaytest({ isTutorial: true })}
        >
          {hasTutorial ? "Record again" : "Record a tutorial"}
        </Button>
        {hasTutorial && <Button onClick={() => runCommand("remove_tutorial")}>Remove</Button>}
      </div>
      {!hasTutorial && <small>Play the first moves, and a hand will teach them.</small>}
    </section>
  );
}

export function LevelTab() {
  const { view } = useStore();
  const { level, levelIndex, levels, levelsInAd } = view;
  if (!level) return <p class="note">A level's size and rules will be here.</p>;

  const moveLevel = (offset) =>
    runReorderCommand("move_level", {
      source_index: levelIndex,
      target_index: levelIndex + offset,
    });
  const includeLevel = () =>
    runCommand("set_key", { key_path: ["endCard", "afterLevels"], value: levelIndex + 1 });

  return (
    <>
      <div class="level-title">
        <h2>
          Level {levelIndex + 1}
          <small>{level.title}</small>
        </h2>
        <IconButton
          icon="up"
          label="Move earlier"
          disabled={levelIndex === 0}
          onClick={() => moveLevel(-1)}
        />
        <IconButton
          icon="down"
          label="Move later"
          disabled={levelIndex === levels.length - 1}
          onClick={() => moveLevel(1)}
        />
        <IconButton
          icon="copy"
          label="Copy level"
          onClick={() => runReorderCommand("copy_level")}
        />
        <IconButton
          icon="trash"
          label="Delete level"
          onClick={() => runReorderCommand("remove_level")}
        />
      </div>
      {levelIndex >= (levelsInAd ?? Infinity) && (
        <p class="note">
          The ad ends after {formatCount(levelsInAd, "level")}.
          <Button onClick={includeLevel}>Include this one</Button>
        </p>
      )}
      {level.isReadOnly && (
        <p class="note">
          This game's boards cannot be edited here: its plug-in does not define STUDIO.editing.
        </p>
      )}
      {level.tools && (
        <>
          {level.piece && <PieceSection piece={level.piece} levelIndex={levelIndex} />}
          {level.queue && <QueueSection key={levelIndex} level={level} levelIndex={levelIndex} />}
          <section>
            {level.properties.map((property) => (
              <PropertyRow
                key={`${levelIndex}-${property.name}`}
                property={property}
                levelIndex={levelIndex}
              />
            ))}
          </section>
          {!level.piece && !level.playtest && <PieceHint tools={level.tools} />}
          {level.shapes.length > 0 && <ShapeSection shapeNames={level.shapes} />}
          <TutorialSection view={view} />
        </>
      )}
    </>
  );
}
