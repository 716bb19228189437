// The level list, and the cards that add a level.
import { useLayoutEffect, useRef } from "preact/hooks";
import { postJson, runCommand } from "./api.js";
import { Button, Icon, joinClasses, STATUS_ICONS } from "./controls.jsx";
import { closeDialog, openDialog, PromptForm } from "./dialog.jsx";
import { discardDrafts } from "./drafts.js";
import { useFrozenValue, useMediaQuery } from "./hooks.js";
import { openLevelSetDialog } from "./level_set.jsx";
import { formatNumber } from "./level_table.jsx";
import { LEVEL_TAB, setState, useStore } from "./store.jsx";
import { Thumbnail, useVisibleRange } from "./windowing.jsx";

const LEVEL_DRAG_TYPE = "text/x-level";
const TABLE_ICON = "M4 6h2M4 12h2M4 18h2M10 6h10M10 12h10M10 18h10";
// A thumbnail's size plus the gap, as in the style sheets.
const COLUMN_STRIDE = 90;
const ROW_STRIDE = 68;

/** Runs a command that shifts level indices, which invalidates the drafts keyed by them. */
export async function runReorderCommand(name, values) {
  const isApplied = await runCommand(name, values);
  if (isApplied) discardDrafts(({ binding }) => binding.isLevelScoped);
}

function showNewLevel() {
  closeDialog();
  setState({ activeTab: LEVEL_TAB, toolName: "", color: null, previewScene: "level" });
}

function GameCard({ game }) {
  async function addBlankLevel() {
    if (await runCommand("add_level", { game: game.id })) showNewLevel();
  }

  async function generateLevel(options) {
    const response = await postJson("do/add_level", { game: game.id, options });
    if (!response.error) showNewLevel();
    return response;
  }

  function openGeneratorDialog() {
    openDialog(
      `Generate: ${game.title}`,
      <PromptForm fields={game.generator} submitLabel="Generate" onSubmit={generateLevel} />,
    );
  }

  return (
    <section class="game" aria-label={game.title}>
      {/* A larger pointer target for Draw, which keyboards and screen readers already have. */}
      <button
        type="button"
        class="game-sample"
        tabIndex={-1}
        aria-hidden="true"
        onClick={addBlankLevel}
      >
        <img src={`sample?game=${encodeURIComponent(game.id)}`} alt="" draggable={false} />
      </button>
      <h3>{game.title}</h3>
      <div class="buttons">
        <Button icon="pen" class="primary" onClick={addBlankLevel}>
          Draw
        </Button>
        <Button icon="wand" onClick={openGeneratorDialog}>
          Generate
        </Button>
      </div>
    </section>
  );
}

function GameCards() {
  const { games } = useStore().constants;
  return (
    <>
      <div class="games">
        {games.map((game) => (
          <GameCard key={game.id} game={game} />
        ))}
      </div>
      <Button icon="steps" class="generate-set" onClick={openLevelSetDialog}>
        Generate a set, from easy to hard
      </Button>
    </>
  );
}

export function Welcome() {
  const { hasAd } = useStore().view;
  return (
    <div id="welcome">
      <h2>{hasAd ? "Add a level" : "Make a playable ad"}</h2>
      <p>
        {hasAd
          ? "This ad plays the built-in levels until you add your own."
          : "Start with a level. After each change, a solver tells you whether it can be won."}
      </p>
      <GameCards />
    </div>
  );
}

function LevelThumbnail({ level, index, scrollIndex }) {
  const { view, isDrawing } = useStore();
  const isSelected = index === view.levelIndex;
  const isExcluded = view.isAd && index >= (view.levelsInAd ?? Infinity);
  // Rendering a thumbnail for every step of a stroke would delay the board's image.
  const imageKey = useFrozenValue(level.key, isDrawing && isSelected);

  async function selectLevel() {
    await runCommand("select_level", { level_index: index });
    setState({ previewScene: "level" });
  }

  function handleDrop({ dataTransfer }) {
    const sourceIndex = dataTransfer.getData(LEVEL_DRAG_TYPE);
    if (sourceIndex)
      runReorderCommand("move_level", { source_index: Number(sourceIndex), target_index: index });
  }

  return (
    <button
      type="button"
      class={joinClasses({ level: true, excluded: isExcluded })}
      aria-label={`Level ${index + 1}`}
      aria-current={isSelected}
      title={isExcluded ? "The ad ends before this level" : undefined}
      draggable
      onClick={selectLevel}
      onDragStart={({ dataTransfer }) => dataTransfer.setData(LEVEL_DRAG_TYPE, String(index))}
      onDrop={handleDrop}
    >
      <Thumbnail imageKey={imageKey} scrollIndex={scrollIndex} />
      <b>{index + 1}</b>
      <span class={`status-icon ${level.status}`}>
        <Icon name={STATUS_ICONS[level.status]} />
      </span>
    </button>
  );
}

function LevelStrip() {
  const { levels, levelIndex } = useStore().view;
  const stripRef = useRef();
  const isHorizontal = useMediaQuery("(width < 900px)");
  const stride = isHorizontal ? ROW_STRIDE : COLUMN_STRIDE;
  const { start, end } = useVisibleRange(stripRef, levels.length, stride, isHorizontal);

  // Scrolls the selected level into view. It may not be rendered yet.
  useLayoutEffect(() => {
    const strip = stripRef.current;
    const [property, length] = isHorizontal
      ? ["scrollLeft", strip.clientWidth]
      : ["scrollTop", strip.clientHeight];
    const offset = levelIndex * stride;
    strip[property] = Math.min(offset, Math.max(strip[property], offset + stride - length));
  }, [levelIndex, stride, isHorizontal]);

  const [before, after] = [start, levels.length - end].map((count) => `${count * stride}px`);
  return (
    <div id="level-strip" ref={stripRef}>
      <div style={{ "--before": before, "--after": after }}>
        {levels.slice(start, end).map((level, offset) => (
          <LevelThumbnail
            key={start + offset}
            level={level}
            index={start + offset}
            scrollIndex={start}
          />
        ))}
      </div>
    </div>
  );
}

export function LevelList() {
  const { levels } = useStore().view;
  return (
    <nav id="levels" aria-label="Levels">
      <button
        type="button"
        class="all-levels"
        aria-label="All levels"
        title="Search and sort the levels, and see their difficulty"
        onClick={() => setState({ isLevelTableOpen: true })}
      >
        <b class="level-count">
          <Icon name={TABLE_ICON} />
          {formatNumber(levels.length)}
        </b>
        All levels
      </button>
      <LevelStrip />
      <Button
        icon="plus"
        class="add-level"
        onClick={() => openDialog("Add a level", <GameCards />)}
      >
        Add level
      </Button>
    </nav>
  );
}
