// The form for a level's queue: its runs of one colour, and the fields of the selected run.
import { useState } from "preact/hooks";
import { runCommand } from "./api.js";
import { Button, IconButton } from "./controls.jsx";
import { useDraft } from "./drafts.js";
import { FieldRow } from "./fields.jsx";
import { createLevelBinding, Stepper, SwatchPicker } from "./level_fields.jsx";
import { runReorderCommand } from "./levels.jsx";

const RUN_DRAG_TYPE = "text/x-queue-run";

/** The field `name`, "color" or "length", of the run at `runIndex`. */
function RunRow({ queue, runIndex, levelIndex, name }) {
  const field = {
    ...(name === "color" ? { label: "Colour" } : queue.lengthField),
    keyPath: ["queue", runIndex, name],
    value: queue.runs[runIndex][name],
  };
  const binding = createLevelBinding(levelIndex, field, {
    command: "set_queue_run",
    arguments: { run_index: runIndex, name },
    valueKey: "value",
    readValue: ({ level }) => level.queue?.runs[runIndex]?.[name],
  });
  const draft = useDraft(binding, field.value);
  const stepValue = (offset) => runCommand("step_queue_run", { run_index: runIndex, offset });
  return (
    <FieldRow field={field} draft={draft}>
      {name === "color" ? (
        <SwatchPicker field={field} draft={draft} isRequired />
      ) : (
        <Stepper field={field} draft={draft} onStep={stepValue} />
      )}
    </FieldRow>
  );
}

export function QueueSection({ level: { queue, swatches }, levelIndex }) {
  const [lastSelectedIndex, setSelectedIndex] = useState(null);
  const { title, runs } = queue;
  const selectedIndex = runs[lastSelectedIndex] ? lastSelectedIndex : null;

  /** Runs a command that shifts the runs, and selects the one that is then at `nextIndex`. */
  async function reorderRuns(command, values, nextIndex) {
    await runReorderCommand(command, values);
    setSelectedIndex(nextIndex);
  }

  const moveRun = (source, target) =>
    reorderRuns("move_queue_run", { source_index: source, target_index: target }, target);

  function addRun() {
    const index = selectedIndex === null ? runs.length : selectedIndex + 1;
    reorderRuns("add_queue_run", { run_index: index }, index);
  }

  function renderRun({ color, length }, index) {
    const swatch = swatches.find((candidate) => candidate.color === color);
    function handleDrop({ dataTransfer }) {
      const sourceIndex = dataTransfer.getData(RUN_DRAG_TYPE);
      if (sourceIndex) moveRun(Number(sourceIndex), index);
    }
    return (
      <button
        type="button"
        key={index}
        class="queue-run"
        style={{ "--color": swatch?.displayColor ?? "var(--border-color)" }}
        aria-label={`Group ${index + 1}: ${length} ${swatch?.name ?? color}`}
        aria-pressed={index === selectedIndex}
        draggable
        onClick={() => setSelectedIndex(index === selectedIndex ? null : index)}
        onDragStart={({ dataTransfer }) => dataTransfer.setData(RUN_DRAG_TYPE, String(index))}
        onDrop={handleDrop}
      >
        <b>{length}</b>
      </button>
    );
  }

  return (
    <section id="queue" aria-label={title}>
      <h3>{title}</h3>
      <small>Front first. Tap a group to edit it, or drag it to reorder.</small>
      <div class="queue-runs">{runs.map(renderRun)}</div>
      {selectedIndex !== null && (
        <>
          <div class="piece-title">
            <h3>Group {selectedIndex + 1}</h3>
            <div class="control-pair">
              <IconButton
                icon="previous"
                label="Move group earlier"
                disabled={selectedIndex === 0}
                onClick={() => moveRun(selectedIndex, selectedIndex - 1)}
              />
              <IconButton
                icon="next"
                label="Move group later"
                disabled={selectedIndex === runs.length - 1}
                onClick={() => moveRun(selectedIndex, selectedIndex + 1)}
              />
              <IconButton
                icon="trash"
                label="Delete group"
                onClick={() => reorderRuns("remove_queue_run", { run_index: selectedIndex }, null)}
              />
            </div>
          </div>
          {["color", "length"].map((name) => (
            <RunRow
              key={`${selectedIndex}-${name}`}
              queue={queue}
              runIndex={selectedIndex}
              levelIndex={levelIndex}
              name={name}
            />
          ))}
        </>
      )}
      <div class="control-pair">
        <Button icon="plus" onClick={addRun}>
          Add group
        </Button>
        <Button
          icon="wand"
          title="Replace the queue with a random one that can be won."
          onClick={() => reorderRuns("generate_queue", {}, null)}
        >
          Auto-fill
        </Button>
      </div>
    </section>
  );
}
