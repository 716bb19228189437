// The SVG over the board's image: concealed colours, labels, annotations, moves, the selection and the cursor.
import { useMemo } from "preact/hooks";
import { useStore } from "./store.jsx";

const OUTLINE_WIDTH = 3; // CSS pixels
const ARROW_HEIGHT = 70;

/** Path data through the centres of `cells`. The final `h0` makes a single cell a visible dot. */
const formatPolyline = (cells) =>
  cells.length ? `M${cells.map(({ x, y }) => `${x} ${y}`).join("L")}h0` : "";

function MaskedFill({ name, kind, children }) {
  const maskId = `${name}-${kind}`;
  return (
    <>
      <mask id={maskId} maskUnits="userSpaceOnUse">
        {children}
      </mask>
      <rect class={name} width="100%" height="100%" mask={`url(#${maskId})`} />
    </>
  );
}

/** Covers `cells`, less `inset`: a cell-wide line or, for a column of oblong cells, a rectangle. */
function CellShape({ cells, color, inset = 0 }) {
  if (!cells.length) return null;
  const [{ x, width, height }] = cells;
  if (width <= height * 1.1 || cells.some((cell) => cell.x !== x)) {
    const lineWidth = Math.max(1, Math.min(width, height) - 2 * inset);
    return <path d={formatPolyline(cells)} stroke={color} stroke-width={lineWidth} />;
  }
  const centers = cells.map(({ y }) => y);
  const top = Math.min(...centers) - height / 2;
  return (
    <rect
      x={x - width / 2 + inset}
      y={top + inset}
      width={Math.max(1, width - 2 * inset)}
      height={Math.max(1, Math.max(...centers) + height / 2 - top - 2 * inset)}
      rx={Math.max(0, height / 2 - inset)}
      fill={color}
    />
  );
}

/**
 * Outlines each list of cells in `paths`: its `CellShape`, with the interior masked out.
 * For the kind "unwinnable", the rest of the board is dimmed.
 */
function Outlines({ kind, paths }) {
  if (!paths.some((cells) => cells.length)) return null;
  const drawShapes = (color, inset) =>
    paths.map((cells, index) => (
      <CellShape key={index} cells={cells} color={color} inset={inset} />
    ));
  return (
    <g class={kind}>
      {kind === "unwinnable" && (
        <MaskedFill name="scrim" kind={kind}>
          <rect width="100%" height="100%" fill="#fff" />
          {drawShapes("#000")}
        </MaskedFill>
      )}
      <MaskedFill name="outlines" kind={kind}>
        {drawShapes("#fff")}
        {drawShapes("#111", OUTLINE_WIDTH)}
      </MaskedFill>
    </g>
  );
}

function MoveArrow({ kind, source, target }) {
  if (!source || !target) return null;
  const startY = source.y - source.height / 2;
  const endY = target.y - target.height / 4;
  const controlY = Math.min(startY, endY) - ARROW_HEIGHT;
  const curve = `C${source.x} ${controlY} ${target.x} ${controlY} ${target.x} ${endY}`;
  const pathData = `M${source.x} ${startY}${curve}m-8 -10l8 10 8 -10`;
  return (
    <g class={`arrow ${kind}`}>
      <path class="arrow-border" d={pathData} />
      <path d={pathData} />
    </g>
  );
}

/** Each move is the cells of its source and, if it has one, the cells of its target. */
function Moves({ kind, moves }) {
  return (
    <>
      <Outlines kind={kind} paths={moves.map(([sourceCells]) => sourceCells)} />
      {moves.map(([sourceCells, targetCells], index) => (
        <MoveArrow key={index} kind={kind} source={sourceCells[0]} target={targetCells?.[0]} />
      ))}
    </>
  );
}

function Cursor({ cell: { x, y, width, height } }) {
  const radius = Math.min(width, height) / 4;
  return (
    <rect
      class="cursor"
      x={x - width / 2}
      y={y - height / 2}
      width={width}
      height={height}
      rx={radius}
    />
  );
}

/** A dot in the colour of a piece that the skin conceals from players. */
function ColorDot({ cell: { x, y, width, height }, color }) {
  const radius = Math.min(width / 6, height / 3);
  return <circle class="concealed-color" cx={x + width / 3} cy={y} r={radius} fill={color} />;
}

/** A value that the skin does not draw, in a pill at the cell's lower left corner. */
function CellLabel({ cell: { x, y, width }, text }) {
  const height = Math.max(12, Math.min(20, width / 2.4));
  const pillWidth = height * (0.6 + 0.4 * text.length);
  return (
    <g class="cell-label" transform={`translate(${x - width / 4} ${y + width / 4})`}>
      <rect x={-pillWidth / 2} y={-height / 2} width={pillWidth} height={height} rx={height / 2} />
      <text font-size={height * 0.72}>{text}</text>
    </g>
  );
}

export function Overlay({ level, cells, cursorCell, strokeCoordinates, dragOffset }) {
  const { renderedBoard, hoveredAnnotationIndex, areTrapsVisible, isSolutionVisible } = useStore();
  const cellsById = useMemo(() => new Map(cells.map((cell) => [cell.id, cell])), [cells]);
  const findCells = (coordinates) =>
    coordinates.map((pair) => cellsById.get(String(pair))).filter(Boolean);
  const findMoveCells = (move) => move.map(findCells);

  const { analysis, playtest, traps, anchorCell, piece } = level;
  const hoveredAnnotation = analysis.annotations[hoveredAnnotationIndex];
  const annotations = hoveredAnnotation ? [hoveredAnnotation] : analysis.annotations;
  return (
    <svg id="overlay" aria-hidden="true">
      {renderedBoard?.concealedColors?.map(([pair, color]) =>
        findCells([pair]).map((cell) => <ColorDot key={cell.id} cell={cell} color={color} />),
      )}
      {!playtest && !strokeCoordinates && (
        <Outlines
          kind={analysis.status}
          paths={annotations.flatMap((annotation) => annotation.cellGroups).map(findCells)}
        />
      )}
      {!playtest && areTrapsVisible && traps && (
        <Moves kind="trap" moves={traps.map(findMoveCells)} />
      )}
      {playtest?.next && isSolutionVisible && (
        <Moves kind="next" moves={[findMoveCells(playtest.next)]} />
      )}
      {piece && <Outlines kind="selected" paths={[findCells(piece.cells)]} />}
      {piece && dragOffset && (
        <g class="dragged-piece" transform={`translate(${dragOffset})`}>
          <CellShape cells={findCells(piece.cells)} color="currentColor" />
        </g>
      )}
      {level.labels?.map(([pair, text]) =>
        findCells([pair]).map((cell) => <CellLabel key={cell.id} cell={cell} text={text} />),
      )}
      {anchorCell && <Outlines kind="anchor" paths={[findCells([anchorCell])]} />}
      {strokeCoordinates && (
        <path class="stroke" d={formatPolyline(findCells(strokeCoordinates))} />
      )}
      {cursorCell && <Cursor cell={cursorCell} />}
    </svg>
  );
}
