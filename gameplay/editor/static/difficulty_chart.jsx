// The difficulty of every level in file order, as a bar chart.
import { useMemo, useRef, useState } from "preact/hooks";
import { useElementSize } from "./hooks.js";

const MARGINS = { left: 42, right: 12, top: 16, bottom: 22 };
const MAX_SLOT_WIDTH = 56;
const MIN_TICK_SPACING = 48;
const TICK_STEPS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000];
const SPIKE_SNAP_DISTANCE = 7; // a bar among a thousand is too thin to click
const TOOLTIP_HALF_WIDTH = 120;

export const formatPercent = (fraction) => `${Math.round(fraction * 100)}%`;

const isUnplayable = ({ status }) => status === "invalid" || status === "unwinnable";

function createScale({ width, height }, levelCount) {
  const slotWidth = Math.min(MAX_SLOT_WIDTH, (width - MARGINS.left - MARGINS.right) / levelCount);
  const plotHeight = height - MARGINS.top - MARGINS.bottom;
  return {
    slotWidth,
    getX: (index) => MARGINS.left + (index + 0.5) * slotWidth,
    getY: (difficulty) => MARGINS.top + (1 - difficulty) * plotHeight,
  };
}

function getBarClass(row, matchedIndices) {
  if (!matchedIndices.has(row.index)) return "unmatched";
  if (isUnplayable(row)) return "unplayable";
  if (row.isSpike) return "spike";
  return row.duplicateOf === null ? "plain" : "duplicate";
}

function Plot({ rows, matchedIndices, size }) {
  const { slotWidth, getX, getY } = createScale(size, rows.length);
  const drawnRows = rows.filter((row) => row.difficulty !== null || isUnplayable(row));
  const bars = Map.groupBy(drawnRows, (row) => getBarClass(row, matchedIndices));
  const formatBar = ({ index, difficulty }) =>
    `M${getX(index).toFixed(2)} ${getY(0)}V${Math.min(getY(difficulty ?? 1), getY(0) - 2).toFixed(1)}`;
  const tickStep = TICK_STEPS.find((step) => step * slotWidth >= MIN_TICK_SPACING) ?? rows.length;
  const ticks = rows.filter(({ index }) => index === 0 || (index + 1) % tickStep === 0);
  return (
    <>
      {[0, 0.5, 1].map((value) => (
        <g key={value}>
          <path class="grid" d={`M${MARGINS.left} ${getY(value)}H${size.width - MARGINS.right}`} />
          <text x={MARGINS.left - 7} y={getY(value) + 4} text-anchor="end">
            {formatPercent(value)}
          </text>
        </g>
      ))}
      {ticks.map(({ index }) => (
        <text key={index} x={getX(index)} y={size.height - 6} text-anchor="middle">
          {index + 1}
        </text>
      ))}
      {["unmatched", "duplicate", "plain", "unplayable", "spike"].map((name) => (
        <path
          key={name}
          class={`bars ${name}`}
          stroke-width={slotWidth > 4 ? slotWidth * 0.76 : Math.max(1, slotWidth)}
          d={bars.get(name)?.map(formatBar).join("")}
        />
      ))}
      {bars.get("spike")?.map(({ index, difficulty }) => (
        <path
          key={index}
          class="spike-marker"
          d={`M${getX(index)} ${getY(difficulty) - 3}l-4.5 -8h9z`}
        />
      ))}
    </>
  );
}

/** `matchedIndices` is the set of levels that the table lists. The others are dimmed. */
export function DifficultyChart({ rows, matchedIndices, describeRow, onOpen }) {
  const chartRef = useRef();
  const size = useElementSize(chartRef);
  const [hoveredIndex, setHoveredIndex] = useState(null);
  const scale = size?.width > 0 && rows.length > 0 && createScale(size, rows.length);
  const plot = useMemo(
    () => scale && <Plot rows={rows} matchedIndices={matchedIndices} size={size} />,
    [rows, matchedIndices, size],
  );

  function findIndexAt({ clientX, clientY }) {
    if (!scale) return null;
    const { left, top } = chartRef.current.getBoundingClientRect();
    const getDistance = ({ index, difficulty }) =>
      Math.hypot(
        scale.getX(index) - (clientX - left),
        scale.getY(difficulty) - 7 - (clientY - top),
      );
    const [spike] = rows
      .filter((row) => row.isSpike && getDistance(row) <= SPIKE_SNAP_DISTANCE)
      .sort((first, second) => getDistance(first) - getDistance(second));
    const row = spike ?? rows[Math.floor((clientX - left - MARGINS.left) / scale.slotWidth)];
    return row?.index ?? null;
  }

  function handleClick(event) {
    const index = findIndexAt(event);
    if (index !== null) onOpen(index);
  }

  const hoveredRow = scale && rows[hoveredIndex];
  const cursorX = hoveredRow && scale.getX(hoveredIndex);
  return (
    <div id="difficulty-chart" ref={chartRef}>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: the table's rows open the same levels */}
      <svg
        role="img"
        aria-label="Difficulty of each level"
        onPointerMove={(event) => setHoveredIndex(findIndexAt(event))}
        onPointerLeave={() => setHoveredIndex(null)}
        onClick={handleClick}
      >
        {plot}
        {hoveredRow && (
          <path
            class="hovered-bar"
            stroke-width={Math.max(2, scale.slotWidth)}
            d={`M${cursorX} ${scale.getY(0)}V${scale.getY(1)}`}
          />
        )}
      </svg>
      {hoveredRow && (
        <p
          class="tooltip"
          style={{
            left: `clamp(${TOOLTIP_HALF_WIDTH}px, ${cursorX}px, 100% - ${TOOLTIP_HALF_WIDTH}px)`,
          }}
        >
          <b>Level {hoveredIndex + 1}</b> · {describeRow(hoveredRow)}
        </p>
      )}
    </div>
  );
}
