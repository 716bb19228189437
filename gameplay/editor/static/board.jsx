// The board: the image that the server renders, and pointer and keyboard strokes over its cells.
//
// A cell is `{ id, coordinates, x, y, width, height }`. `coordinates` is the server's pair of
// indices, and `x` and `y` are its centre in CSS pixels.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { createLatestFetcher, runCommand, uploadFile } from "./api.js";
import { joinClasses } from "./controls.jsx";
import { useDropTarget } from "./file_drop.js";
import { useElementSize } from "./hooks.js";
import { Overlay } from "./overlay.jsx";
import { getState, LEVEL_TAB, setState, useStore } from "./store.jsx";
import { getSelectedColor, getSelectedTool } from "./toolbar.jsx";

const HIT_RADIUS = 28; // CSS pixels around a cell within which a press selects it
const DRAG_THRESHOLD = 8; // CSS pixels within which a press on a piece is a tap
const DRAWING_TIMEOUT_MS = 500; // `isDrawing` stays true for this long after a stroke
const KEY_DIRECTIONS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

// `response` is null for a level that cannot be rendered.
const fetchBoard = createLatestFetcher("board", async (response, query) => {
  // Decoded first, so that the image and its overlay change in the same frame.
  if (response) await Object.assign(new Image(), { src: response.imageUrl }).decode();
  const cells = (response?.cellRects ?? []).map(([first, second, x, y, width, height]) => {
    const coordinates = [first, second];
    return { id: String(coordinates), coordinates, x, y, width, height };
  });
  const { imageUrl, isLight, concealedColors } = response ?? {};
  setState({ renderedBoard: { query, cells, imageUrl, isLight, concealedColors } });
});

function clampImageSize(size) {
  const { minImageSize, maxImageSize } = getState().constants;
  return Math.min(maxImageSize, Math.max(minImageSize, size));
}

function findNearestCell(cells, getDistance, maxDistance = Infinity) {
  let nearestCell = null;
  let nearestDistance = maxDistance;
  for (const cell of cells) {
    const distance = getDistance(cell);
    if (distance < nearestDistance) [nearestCell, nearestDistance] = [cell, distance];
  }
  return nearestCell;
}

function findCellAtPointer(cells, { clientX, clientY, currentTarget }, maxDistance) {
  const { left, top } = currentTarget.getBoundingClientRect();
  const getGap = (position, center, size) => Math.max(0, Math.abs(position - center) - size / 2);
  const getDistance = ({ x, y, width, height }) =>
    Math.hypot(getGap(clientX - left, x, width), getGap(clientY - top, y, height));
  return findNearestCell(cells, getDistance, maxDistance);
}

function findAdjacentCell(cells, origin, [directionX, directionY]) {
  function getDistance({ x, y }) {
    const forward = (x - origin.x) * directionX + (y - origin.y) * directionY;
    const lateral = (x - origin.x) * directionY + (y - origin.y) * directionX;
    return forward > 1 ? forward + 4 * Math.abs(lateral) : Infinity;
  }
  return findNearestCell(cells, getDistance) ?? origin;
}

/** Tracks the stroke in progress, and sends it to the server as it grows. */
function useStroke(level) {
  // A ref, since one key press can begin, extend and finish a stroke without a render between.
  const strokeRef = useRef(null);
  const timerRef = useRef();
  const [coordinates, setCoordinates] = useState(null);

  // The board can unmount during a stroke, if the last level is deleted.
  useLayoutEffect(() => () => setState({ isDrawing: false }), []);

  function sendStroke(stroke, isDone) {
    runCommand("apply_stroke", { ...stroke, is_done: isDone }, stroke.gesture_id);
  }

  return {
    coordinates,
    begin(cell) {
      if (!cell || !level.tools || strokeRef.current) return;
      const state = getState();
      strokeRef.current = {
        cells: [cell.coordinates],
        gesture_id: crypto.randomUUID(),
        tool: getSelectedTool(level, state).name,
        color: getSelectedColor(level, state),
      };
      setCoordinates(strokeRef.current.cells);
      clearTimeout(timerRef.current);
      setState({ isDrawing: true });
    },
    extend(cell) {
      const stroke = strokeRef.current;
      if (!stroke || !cell || cell.id === String(stroke.cells.at(-1))) return;
      stroke.cells = [...stroke.cells, cell.coordinates];
      setCoordinates(stroke.cells);
      if (!level.playtest && !getSelectedTool(level, getState()).joinsTaps)
        sendStroke(stroke, false);
    },
    finish() {
      const stroke = strokeRef.current;
      if (!stroke) return;
      if (level.playtest) runCommand("apply_touch", { cells: stroke.cells });
      else sendStroke(stroke, true);
      strokeRef.current = null;
      setCoordinates(null);
      setState({ previewScene: "level" });
      timerRef.current = setTimeout(() => setState({ isDrawing: false }), DRAWING_TIMEOUT_MS);
    },
  };
}

/** The Select tool's counterpart of `useStroke`. Its `point` arguments are `{ x, y }` in pixels. */
function usePieceDrag(canMove) {
  const dragRef = useRef(null);
  const [offset, setOffset] = useState(null);
  return {
    offset,
    begin(cell, point = cell) {
      if (dragRef.current) return;
      runCommand("select_piece", { cell: cell?.coordinates });
      if (!cell) return;
      dragRef.current = { cell: cell.coordinates, start: point };
      setState({ activeTab: LEVEL_TAB });
    },
    extend(cell, point = cell) {
      const drag = dragRef.current;
      if (!drag || !canMove) return;
      const newOffset = [point.x - drag.start.x, point.y - drag.start.y];
      drag.offset = Math.hypot(...newOffset) > DRAG_THRESHOLD ? newOffset : null;
      setOffset(drag.offset);
    },
    finish() {
      const { cell, offset } = dragRef.current ?? {};
      dragRef.current = null;
      setOffset(null);
      if (!offset) return;
      const { width, height } = getState().renderedBoard.query;
      runCommand("drag_piece", { cell, offset, board_size: [width, height] });
    },
  };
}

export function Board({ level }) {
  const state = useStore();
  const { renderedBoard } = state;
  const boardRef = useRef();
  const size = useElementSize(boardRef);
  const tool = level.tools && !level.playtest && getSelectedTool(level, state);
  const stroke = useStroke(level);
  const pieceDrag = usePieceDrag(tool?.movesPiece);
  const gesture = tool?.selectsPiece ? pieceDrag : stroke;
  const [cursorId, setCursorId] = useState(null); // the cell under the mouse or keyboard cursor
  const cells = renderedBoard?.cells ?? [];
  const cursorCell = cells.find(({ id }) => id === cursorId);
  const acceptsShape = level.shapes?.length > 0;
  const dropProps = useDropTarget("board", ([file]) =>
    uploadFile(file, acceptsShape ? [] : ["assets", "background"]),
  );

  const query = size && {
    key: level.key,
    width: clampImageSize(size.width),
    height: clampImageSize(size.height),
    ratio: devicePixelRatio,
  };
  useLayoutEffect(() => {
    if (query) fetchBoard(query);
  });

  function handlePointerDown(event) {
    if (!event.isPrimary || event.button) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const cell = findCellAtPointer(cells, event, HIT_RADIUS);
    gesture.begin(cell, { x: event.clientX, y: event.clientY });
    setCursorId(cell?.id);
  }

  function handlePointerMove(event) {
    if (!event.isPrimary) return;
    const cell = findCellAtPointer(cells, event, stroke.coordinates ? Infinity : HIT_RADIUS);
    gesture.extend(cell, { x: event.clientX, y: event.clientY });
    setCursorId(cell?.id);
  }

  // A number key can change the tool during a gesture.
  function finishGestures() {
    stroke.finish();
    pieceDrag.finish();
  }

  function handlePointerUp(event) {
    if (event.isPrimary) finishGestures();
  }

  function handleFocus({ currentTarget }) {
    if (currentTarget.matches(":focus-visible")) setCursorId(cursorId ?? cells[0]?.id);
  }

  function handleBlur() {
    finishGestures();
    setCursorId(null);
  }

  function handleKeyDown(event) {
    const origin = cursorCell ?? cells[0];
    const direction = KEY_DIRECTIONS[event.key];
    const isTap = event.key === " " || event.key === "Enter";
    if (!origin || !(isTap || direction) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const destination = isTap ? origin : findAdjacentCell(cells, origin, direction);
    if (isTap || event.shiftKey) gesture.begin(origin);
    gesture.extend(destination);
    setCursorId(destination.id);
    if (isTap) finishGestures();
  }

  return (
    <div
      id="board"
      ref={boardRef}
      class={joinClasses({ "is-light": renderedBoard?.isLight, "is-playtest": level.playtest })}
      role="application"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the board is operated by keyboard
      tabIndex={0}
      aria-label="The board. Arrow keys move, Space taps, and Shift with arrow keys drags."
      aria-busy={!query || JSON.stringify(query) !== JSON.stringify(renderedBoard?.query)}
      data-drop-hint={
        acceptsShape ? "Drop an image to give the board its shape" : "Drop a background image"
      }
      onPointerDown={handlePointerDown}
      onPointerMove={handlePointerMove}
      onPointerUp={handlePointerUp}
      onPointerCancel={handlePointerUp}
      onPointerLeave={() => setCursorId(null)}
      onFocus={handleFocus}
      onBlur={handleBlur}
      onKeyDown={handleKeyDown}
      onKeyUp={({ key }) => key === "Shift" && finishGestures()}
      {...dropProps}
    >
      {renderedBoard?.imageUrl && (
        <img id="board-image" src={renderedBoard.imageUrl} alt="" draggable={false} />
      )}
      <Overlay
        level={level}
        cells={cells}
        cursorCell={cursorCell}
        strokeCoordinates={stroke.coordinates}
        dragOffset={pieceDrag.offset}
      />
    </div>
  );
}
