// The solver's verdict, under the board.
import { runCommand } from "./api.js";
import { Button, Icon, STATUS_ICONS } from "./controls.jsx";
import { useFrozenValue } from "./hooks.js";
import { setState, useStore } from "./store.jsx";
import { startPlaytest } from "./toolbar.jsx";

const MAX_LISTED_ANNOTATIONS = 2; // the overlay outlines all of them

function ColorName({ color, swatches }) {
  const swatch = swatches?.find((candidate) => candidate.color === color);
  return (
    <>
      <i class="color-dot" style={{ "--color": swatch?.displayColor ?? color }} />
      {swatch?.name ?? color}
    </>
  );
}

/** Replaces each `#rrggbb` in `text` with a dot of that colour and its name. */
function AnnotationText({ text, swatches }) {
  return text
    .split(/(#[0-9a-f]{6})\b/i)
    .map((part, index) =>
      index % 2 ? <ColorName key={index} color={part} swatches={swatches} /> : part,
    );
}

function AnnotationList({ level: { analysis, swatches } }) {
  const unlistedCount = analysis.annotations.length - MAX_LISTED_ANNOTATIONS;
  return (
    <ul onPointerLeave={() => setState({ hoveredAnnotationIndex: null })}>
      {analysis.annotations.slice(0, MAX_LISTED_ANNOTATIONS).map(({ text }, index) => (
        <li key={index} onPointerEnter={() => setState({ hoveredAnnotationIndex: index })}>
          <AnnotationText text={text} swatches={swatches} />
          {unlistedCount > 0 && index === MAX_LISTED_ANNOTATIONS - 1 && (
            <small> And {unlistedCount} more.</small>
          )}
        </li>
      ))}
    </ul>
  );
}

function Statistic({ label, value, description }) {
  return (
    <div class="statistic" title={description} data-statistic={label}>
      <b>{value}</b>
      <small>{label}</small>
    </div>
  );
}

function Statistics({ level: { analysis, traps } }) {
  const { areTrapsVisible } = useStore();
  const placeholder = analysis.isComplete ? "–" : "…";
  const par = analysis.par ?? (analysis.isComplete ? `≤ ${analysis.solutionLength}` : placeholder);
  const difficulty =
    analysis.difficulty === null ? placeholder : `${Math.round(analysis.difficulty * 100)}%`;
  const trapStatistic = (
    <Statistic
      label="Traps"
      value={traps ? `${traps.length}${analysis.hasUntriedMoves ? "+" : ""}` : placeholder}
      description="First moves after which no win is left"
    />
  );
  return (
    <div class="statistics">
      <Statistic label="Par" value={par} description="The fewest moves that win" />
      <Statistic
        label="Difficulty"
        value={difficulty}
        description="The share of games that a simulated average player loses"
      />
      {traps?.length ? (
        <button
          type="button"
          class="traps"
          title="Show them on the board"
          aria-pressed={areTrapsVisible}
          onClick={() => setState({ areTrapsVisible: !areTrapsVisible })}
        >
          {trapStatistic}
        </button>
      ) : (
        trapStatistic
      )}
      <Button
        icon="steps"
        class="collapsible"
        onClick={() => startPlaytest({ isSolutionVisible: true })}
      >
        Solution
      </Button>
    </div>
  );
}

export function Verdict({ level: currentLevel }) {
  const isPending = currentLevel.analysis.status === "pending";
  // The previous verdict stays while the next is computed, so that the card does not flicker.
  const level = useFrozenValue(currentLevel, isPending);
  const { status, title } = level.analysis;
  const isEditable = level.tools && !level.playtest;
  return (
    <div id="verdict" class={status} role="status" aria-busy={isPending}>
      <span class="status-icon">
        <Icon name={STATUS_ICONS[status]} />
      </span>
      <div class="verdict-text">
        <h2>{title}</h2>
        <AnnotationList level={level} />
      </div>
      {isEditable && status === "winnable" && <Statistics level={level} />}
      {isEditable && (status === "unwinnable" || status === "invalid") && (
        <Button icon="wand" class="primary" onClick={() => runCommand("repair_level")}>
          Make it winnable
        </Button>
      )}
    </div>
  );
}
