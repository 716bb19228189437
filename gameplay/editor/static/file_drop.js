// Dragging files onto the page, and choosing them in the system's file dialog.
import { useWindowEvent } from "./hooks.js";
import { getState, SCENE_TAB, setState, useStore } from "./store.jsx";
import { showToast } from "./toast.jsx";

// A cancelled drag fires no reliable event, so it ends when `dragover` stops repeating.
const DRAG_TIMEOUT_MS = 400;

let dragTimer;
let pickerInput; // a detached input could be garbage collected while its dialog is open

const findDropTargetId = (element) => element.closest("[data-drop-target]")?.dataset.dropTarget;

export function markFileDrag(dropTargetId = null) {
  const state = getState();
  if (!state.isDraggingFile || state.dropTargetId !== dropTargetId) {
    setState({ isDraggingFile: true, dropTargetId });
  }
  clearTimeout(dragTimer);
  const endDrag = () => setState({ isDraggingFile: false, dropTargetId: null });
  dragTimer = setTimeout(endDrag, DRAG_TIMEOUT_MS);
}

/** Tracks file drags, and keeps the browser from navigating to a file that misses every target. */
export function useFileDrag() {
  useWindowEvent("dragover", (event) => {
    event.preventDefault();
    if (event.dataTransfer.types.includes("Files")) markFileDrag(findDropTargetId(event.target));
  });
  useWindowEvent("drop", (event) => {
    event.preventDefault();
    if (!event.dataTransfer.files.length || findDropTargetId(event.target)) return;
    if (getState().activeTab === SCENE_TAB) return showToast("Drop an image on the phone.");
    setState({ activeTab: getState().constants.filesTab });
    showToast("Drop the file on its field.");
  });
}

/** Returns the props that make an element a drop target. `onFiles` gets the files and the event. */
export function useDropTarget(id, onFiles) {
  const { dropTargetId } = useStore();
  return {
    "data-drop-target": id,
    "data-drag-over": dropTargetId === id,
    onDrop(event) {
      const { files } = event.dataTransfer;
      if (!files.length || findDropTargetId(event.target) !== id) return; // targets can be nested
      onFiles([...files], event);
    },
  };
}

/** `extensions` is a space-separated list, such as ".png .jpg". */
export function openFilePicker(extensions, multiple, onFiles) {
  const accept = extensions.replaceAll(" ", ",");
  pickerInput = Object.assign(document.createElement("input"), { type: "file", accept, multiple });
  pickerInput.addEventListener("change", ({ target }) => onFiles([...target.files]));
  pickerInput.click();
}
