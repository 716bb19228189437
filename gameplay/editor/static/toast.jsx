// A transient message over the board, or over the open dialog.
import { useLayoutEffect, useRef } from "preact/hooks";
import { getState, setState, useStore } from "./store.jsx";

const BASE_DURATION_MS = 3000;
const DURATION_PER_CHARACTER_MS = 45;

export const showToast = (text) => setState({ toast: { text } });
export const showErrorToast = (text) => setState({ toast: { text, isError: true } });

export function Toast({ anchorRef }) {
  const { toast } = useStore();
  const toastRef = useRef();

  useLayoutEffect(() => {
    if (!toast) return;
    const element = toastRef.current;
    const { left, width } = anchorRef.current.getBoundingClientRect();
    element.style.left = getState().dialog ? "50%" : `${left + width / 2}px`;
    element.style.setProperty("--anchor-top", `${anchorRef.current.offsetTop}px`);
    // Reopening the popover for each toast puts it above a modal dialog in the top layer.
    element.togglePopover(true);
    const duration = BASE_DURATION_MS + DURATION_PER_CHARACTER_MS * toast.text.length;
    const timer = setTimeout(() => setState({ toast: null }), duration);
    return () => {
      clearTimeout(timer);
      element.togglePopover(false);
    };
  }, [toast, anchorRef]);

  return (
    <div id="toast" ref={toastRef} role="alert" popover="manual" data-error={toast?.isError}>
      {toast?.text}
    </div>
  );
}
