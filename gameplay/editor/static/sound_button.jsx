// A button that plays a sound. One sound plays at a time.
import { useLayoutEffect, useState } from "preact/hooks";
import { IconButton } from "./controls.jsx";
import { getState } from "./store.jsx";
import { showErrorToast } from "./toast.jsx";

const STOP_ICON = "M6 6h12v12H6z";

let lastAudio = null;

/** `name` is a built-in sound, or a file that the variant references. */
export function SoundButton({ name, label }) {
  const [audio, setAudio] = useState(null);
  useLayoutEffect(() => () => audio?.pause(), [audio, name]);

  function playSound() {
    lastAudio?.pause();
    const query = new URLSearchParams({ name, style: getState().view.styleKey });
    const element = new Audio(`sound?${query}`);
    const clearAudio = () => setAudio((current) => (current === element ? null : current));
    element.addEventListener("pause", clearAudio); // also fired at the end
    element.play().catch((error) => {
      clearAudio();
      if (error.name !== "AbortError") showErrorToast(`${name} cannot be played.`);
    });
    lastAudio = element;
    setAudio(element);
  }

  return (
    <IconButton
      icon={audio ? STOP_ICON : "play"}
      class="icon-button sound-button"
      label={`${audio ? "Stop" : "Play"}: ${label}`}
      data-playing={Boolean(audio)}
      onClick={audio ? () => audio.pause() : playSound}
    />
  );
}
