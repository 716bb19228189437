// The table of all levels, with its search, filters and difficulty chart.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { createLatestFetcher, postJson, runCommand } from "./api.js";
import {
  Button,
  Icon,
  joinClasses,
  Radio,
  RadioGroup,
  Segments,
  STATUS_ICONS,
} from "./controls.jsx";
import { DifficultyChart, formatPercent } from "./difficulty_chart.jsx";
import { discardDrafts } from "./drafts.js";
import { useWindowEvent } from "./hooks.js";
import { GenerationStatus, openLevelSetDialog } from "./level_set.jsx";
import { getState, LEVEL_TAB, setState, useStore } from "./store.jsx";
import { showErrorToast } from "./toast.jsx";
import { Thumbnail, useVisibleRange } from "./windowing.jsx";

const ROW_HEIGHT = 60;
const POLL_INTERVAL_MS = 600;
const MAX_ATTEMPTS = 50; // above this, the win rate is within the margin of error of 0
const STATUS_ORDER = ["invalid", "unwinnable", "unknown", "pending", "winnable"];
const SKILLS = [
  ["novice", "Novice"],
  ["average", "Average"],
  ["expert", "Expert"],
];
const FILTERS = [
  { id: "all", label: "All", matches: () => true },
  {
    id: "spike",
    label: "Spikes",
    description: "Much harder than the levels before and after them",
    matches: (row) => row.isSpike,
  },
  {
    id: "duplicate",
    label: "Duplicates",
    description: "The same puzzle as an earlier level, even if recoloured, reordered or mirrored",
    matches: (row) => row.duplicateOf !== null,
  },
  {
    id: "unplayable",
    label: "Problems",
    description: "Not known to be winnable",
    matches: ({ status }) => status !== "winnable" && status !== "pending",
  },
];
// A row whose `getValue` is null sorts last in both directions.
const COLUMNS = [
  { id: "level", label: "Level", getValue: (row) => row.index },
  { id: "size", label: "Size", getValue: (row) => row.pieceCount },
  { id: "verdict", label: "Verdict", getValue: (row) => STATUS_ORDER.indexOf(row.status) },
  {
    id: "par",
    label: "Par",
    description: "The fewest moves that win",
    getValue: (row) => row.par,
  },
  {
    id: "difficulty",
    label: "Difficulty",
    description: "The share of simulated games that are lost, and its margin of error",
    initialDirection: -1,
    getValue: (row) => row.difficulty,
  },
  {
    id: "attempts",
    label: "Attempts",
    description: "The games that a player is expected to need for one win",
    initialDirection: -1,
    getValue: (row) => (row.difficulty === null ? null : (row.attempts ?? Number.MAX_VALUE)),
  },
  { id: "duplicate", label: "Duplicate of", getValue: (row) => row.duplicateOf },
];

export const formatNumber = (number) => number.toLocaleString("en");

const formatAttempts = (attempts) =>
  attempts === null || attempts > MAX_ATTEMPTS ? `Over ${MAX_ATTEMPTS}` : attempts.toFixed(1);

const closeTable = () => setState({ isLevelTableOpen: false });

async function openLevel(index) {
  if (!(await runCommand("select_level", { level_index: index }))) return;
  setState({ isLevelTableOpen: false, activeTab: LEVEL_TAB, previewScene: "level" });
}

async function removeDuplicates() {
  const { error } = await postJson("table/remove_duplicates");
  if (error) showErrorToast(error);
  else discardDrafts(({ binding }) => binding.isLevelScoped);
}

function describeRow(row, statusTitles) {
  return [
    row.difficulty === null
      ? statusTitles[row.status]
      : `${formatPercent(row.difficulty)} difficulty`,
    row.isSpike && "spike",
    row.duplicateOf !== null && `duplicate of ${row.duplicateOf + 1}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** A number alone finds that level. Otherwise each word must start a word of the row. */
function searchRows(rows, searchText, getRowText) {
  const splitWords = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const number = searchText.match(/^\s*(?:level\s*|#)?(\d[\d,]*)\s*$/i)?.[1].replaceAll(",", "");
  if (number) return rows.filter((row) => row.index + 1 === Number(number) || row.name === number);
  // A number stays with the word after it, so that "5 colours" does not match "5 tubes, 3 colours".
  const terms =
    splitWords(searchText)
      .join(" ")
      .match(/\b\d+ \S+|\S+/g) ?? [];
  if (terms.length === 0) return rows;
  return rows.filter((row) => {
    const rowText = ` ${splitWords(getRowText(row)).join(" ")}`;
    return terms.every((term) => rowText.includes(` ${term}`));
  });
}

function sortRows(rows, { column, direction }) {
  return rows.toSorted((firstRow, secondRow) => {
    const [first, second] = [firstRow, secondRow].map(column.getValue);
    if (first === null || second === null) return (first === null) - (second === null);
    return direction * (first - second);
  });
}

function LevelRow({ row, rank, scrollIndex, details, statusTitle, isSelected }) {
  const { index, difficulty, duplicateOf } = row;
  const ratingPlaceholder = row.isRated ? "–" : "…";

  function openOriginal(event) {
    event.stopPropagation();
    openLevel(duplicateOf);
  }

  return (
    <tr
      class={joinClasses({ spike: row.isSpike, selected: isSelected })}
      aria-rowindex={rank + 2}
      style={{ top: `${rank * ROW_HEIGHT}px` }}
      onClick={() => openLevel(index)}
    >
      <th scope="row" data-column="level">
        <button type="button" aria-label={`Open level ${index + 1}`}>
          <i>
            <Thumbnail imageKey={row.key} scrollIndex={scrollIndex} />
          </i>
          <b>{index + 1}</b>
        </button>
      </th>
      <td data-column="size">
        <span>{row.size}</span>
        <small dir="auto">{details}</small>
      </td>
      <td data-column="verdict" title={statusTitle}>
        <span class={`status-icon ${row.status}`}>
          <Icon name={STATUS_ICONS[row.status]} />
        </span>
        <span class="status-title">{statusTitle}</span>
      </td>
      <td data-column="par">{row.par ?? (row.hasPar ? "–" : "…")}</td>
      <td data-column="difficulty">
        {difficulty === null ? (
          ratingPlaceholder
        ) : (
          <>
            <b>{formatPercent(difficulty)}</b>
            <small>±{Math.max(1, Math.round(row.margin * 100))}</small>
            <i class="meter" style={{ "--value": formatPercent(difficulty) }} />
            <em>{row.isSpike && "Spike"}</em>
          </>
        )}
      </td>
      <td data-column="attempts">
        {difficulty === null ? ratingPlaceholder : formatAttempts(row.attempts)}
      </td>
      <td data-column="duplicate">
        {duplicateOf !== null && (
          <Button icon="copy" title="Open the earlier level" onClick={openOriginal}>
            {duplicateOf + 1}
          </Button>
        )}
      </td>
    </tr>
  );
}

function TableHeader({ sort, onSort }) {
  return (
    <thead>
      <tr>
        {COLUMNS.map((column) => {
          const direction = column === sort.column ? sort.direction : 0;
          const initialDirection = column.initialDirection ?? 1;
          return (
            <th
              key={column.id}
              scope="col"
              data-column={column.id}
              aria-sort={["descending", "none", "ascending"][direction + 1]}
            >
              <button
                type="button"
                title={column.description}
                onClick={() => onSort({ column, direction: -direction || initialDirection })}
              >
                {column.label}
                <Icon name={(direction || initialDirection) < 0 ? "down" : "up"} />
              </button>
            </th>
          );
        })}
      </tr>
    </thead>
  );
}

/** Scrolling renders only this component. `visibleIndicesRef` receives the rendered levels. */
function RowWindow({ rows, renderRow, header, scrollResetKey, visibleIndicesRef, children }) {
  const scrollerRef = useRef();
  const { start, end } = useVisibleRange(scrollerRef, rows.length, ROW_HEIGHT);
  const visibleRows = rows.slice(start, end);
  visibleIndicesRef.current = visibleRows.map((row) => row.index);
  useLayoutEffect(() => {
    scrollerRef.current.scrollTop = 0;
  }, [scrollResetKey]);
  return (
    <div id="level-rows" ref={scrollerRef} style={{ "--row-height": `${ROW_HEIGHT}px` }}>
      <table aria-label="All levels" aria-rowcount={rows.length + 1}>
        {header}
        <tbody style={{ height: `${rows.length * ROW_HEIGHT}px` }}>
          {visibleRows.map((row, offset) => renderRow(row, start + offset, start))}
        </tbody>
      </table>
      {children}
    </div>
  );
}

/** The server's table. It is polled while it is incomplete, or levels are being generated. */
function useTable(skill, visibleIndicesRef) {
  const { view, isLevelTableOpen } = useStore();
  const [table, setTable] = useState({ rows: [], statusTitles: {}, generation: null });
  const fetchTable = useMemo(
    () => createLatestFetcher("table", (response, { skill }) => setTable({ ...response, skill })),
    [],
  );
  const isGenerating = table.generation?.state === "running";
  const isComplete = table.skill === skill && table.rows.every((row) => row.isComplete);
  const isPolling = isGenerating || (isLevelTableOpen && !isComplete);
  useLayoutEffect(() => {
    if (!isLevelTableOpen && !isPolling) return;
    const poll = () => fetchTable({ skill, visible: visibleIndicesRef.current, time: Date.now() });
    poll();
    const timer = isPolling && setInterval(poll, POLL_INTERVAL_MS);
    return () => clearInterval(timer);
  }, [isLevelTableOpen, isPolling, skill, view.version]);
  return { ...table, isComplete };
}

function RatingProgress({ rows, isComplete }) {
  const ratedCount = rows.filter((row) => row.isRated).length;
  const isDrafting = ratedCount < rows.length;
  const count = isDrafting ? ratedCount : rows.filter((row) => row.isComplete).length;
  if (isComplete || rows.length === 0) return null;
  return (
    <small class="rating-progress">
      {isDrafting ? "Rating" : "Refining"}: {formatNumber(count)} of {formatNumber(rows.length)}
      <progress aria-label="Ratings" value={count / rows.length} />
    </small>
  );
}

/** Stays mounted while it is closed, so that it keeps its search, order and scroll position. */
export function LevelTable() {
  const { view, constants, isLevelTableOpen } = useStore();
  const [skill, setSkill] = useState("average");
  const [searchText, setSearchText] = useState("");
  const [filter, setFilter] = useState(FILTERS[0]);
  const [sort, setSort] = useState({ column: COLUMNS[0], direction: 1 });
  const visibleIndicesRef = useRef([]);
  const { rows, statusTitles, generation, isComplete } = useTable(skill, visibleIndicesRef);
  const getGameTitle = (row) => constants.games.find(({ id }) => id === row.game)?.title;
  const getDetails = (row) =>
    [row.name !== String(row.index + 1) && row.name && `“${row.name}”`, ...row.rules]
      .filter(Boolean)
      .join(" · ");
  const listedRows = useMemo(() => {
    const getRowText = (row) =>
      [
        row.size,
        getDetails(row),
        getGameTitle(row),
        statusTitles[row.status],
        row.isSpike ? "spikes" : "",
        row.duplicateOf === null ? "" : "duplicates",
      ].join(" ");
    return sortRows(searchRows(rows.filter(filter.matches), searchText, getRowText), sort);
  }, [rows, filter, searchText, sort]);
  const matchedIndices = useMemo(() => new Set(listedRows.map((row) => row.index)), [listedRows]);
  const filterCounts = useMemo(
    () => FILTERS.map((item) => rows.filter(item.matches).length),
    [rows],
  );

  useWindowEvent("keydown", ({ key }) => {
    if (key === "Escape" && getState().isLevelTableOpen && !getState().dialog) closeTable();
  });

  const renderRow = (row, rank, scrollIndex) => (
    <LevelRow
      key={row.index}
      row={row}
      rank={rank}
      scrollIndex={scrollIndex}
      details={getDetails(row)}
      statusTitle={statusTitles[row.status]}
      isSelected={row.index === view.levelIndex}
    />
  );
  if (!isLevelTableOpen && rows.length === 0) return null;
  return (
    <section id="level-table" aria-label="All levels" aria-busy={!isComplete}>
      <header>
        <Button icon="previous" onClick={closeTable}>
          Back
        </Button>
        <h2>All levels</h2>
        <RatingProgress rows={rows} isComplete={isComplete} />
        <span class="spacer" />
        <div class="skill">
          <small>Simulated player</small>
          <Segments label="Skill" choices={SKILLS} value={skill} onSelect={setSkill} />
        </div>
        <Button icon="wand" class="primary" onClick={openLevelSetDialog}>
          Generate a set
        </Button>
      </header>
      {generation && <GenerationStatus generation={generation} />}
      <figure>
        <figcaption>
          <h3>Difficulty</h3>
          <small>
            The share of games that the simulated player loses. It was not compared with people.
            Click a bar to open its level.
          </small>
        </figcaption>
        <DifficultyChart
          rows={rows}
          matchedIndices={matchedIndices}
          describeRow={(row) => describeRow(row, statusTitles)}
          onOpen={openLevel}
        />
      </figure>
      <div class="table-filters">
        <input
          type="text"
          aria-label="Search levels"
          placeholder="Search: 120, 5 colours, hidden…"
          autocomplete="off"
          value={searchText}
          onInput={({ currentTarget }) => setSearchText(currentTarget.value)}
        />
        <RadioGroup label="Show" class="chips">
          {FILTERS.map((item, index) => (
            <Radio
              key={item.id}
              group="level-filter"
              label={item.label}
              title={item.description}
              data-filter={item.id}
              checked={item === filter}
              onSelect={() => setFilter(item)}
            >
              {item.label} <b>{formatNumber(filterCounts[index])}</b>
            </Radio>
          ))}
        </RadioGroup>
        {rows.some((row) => row.duplicateOf !== null) && (
          <Button icon="trash" onClick={removeDuplicates}>
            Delete duplicates
          </Button>
        )}
      </div>
      <RowWindow
        rows={listedRows}
        renderRow={renderRow}
        header={<TableHeader sort={sort} onSort={setSort} />}
        scrollResetKey={[searchText, filter.id, sort.column.id, sort.direction].join()}
        visibleIndicesRef={visibleIndicesRef}
      >
        {listedRows.length === 0 && rows.length > 0 && <p>No level matches.</p>}
        {view.levels.length === 0 && <p>The levels will be listed here once they are generated.</p>}
      </RowWindow>
    </section>
  );
}
