// Plays audio through Web Audio, which respects the iOS mute switch. Nothing is created or decoded
// before the first user gesture. Errors are ignored, so the game continues without audio.
import { readBlob } from "./payload.js";

const MAX_EFFECT_DELAY_MS = 300; // an effect that takes longer than this to decode is dropped

const ignoreError = () => {};

/**
 * `blobIndexes` maps sound names to payload blobs. `music` has the music's `name`, its `volume`,
 * and the start and end of its loop in `loopSeconds`.
 */
export function createAudioPlayer(blobIndexes, music, bridge) {
  const bufferPromises = {};
  let context, musicSource;
  let isMusicEnabled = false;

  const canPlay = () => context && bridge.isVisible && bridge.isAudible;

  function loadBuffer(name) {
    bufferPromises[name] ??= new Promise((resolve) => {
      const encoded = readBlob(blobIndexes[name]).buffer;
      context.decodeAudioData(encoded, resolve, ignoreError)?.catch(ignoreError);
    });
    return bufferPromises[name];
  }

  function startSource(buffer, isMusic) {
    const source = context.createBufferSource();
    const gainNode = context.createGain();
    gainNode.gain.value = isMusic ? music.volume : 1;
    source.buffer = buffer;
    source.connect(gainNode);
    gainNode.connect(context.destination);
    if (isMusic) {
      source.loop = true;
      [source.loopStart, source.loopEnd] = music.loopSeconds;
    }
    source.start(0, source.loopStart);
    return source;
  }

  /** Resumes or suspends the context, and starts or stops the music, to match the bridge's state. */
  function updatePlayback() {
    if (!context) return;
    const isAllowed = canPlay();
    context[isAllowed ? "resume" : "suspend"]()?.catch(ignoreError);
    if (!isAllowed || !isMusicEnabled) {
      musicSource?.stop();
      musicSource = null;
    } else {
      loadBuffer(music.name)
        .then((buffer) => {
          if (canPlay() && isMusicEnabled) musicSource ??= startSource(buffer, true);
        })
        .catch(ignoreError);
    }
  }

  return {
    updatePlayback,

    /** Must be called in a user gesture's handler, as browsers' autoplay policies require. */
    unlock() {
      if (!isMusicEnabled || context?.state === "running") return;
      try {
        context ??= new (self.AudioContext || self.webkitAudioContext)();
        updatePlayback();
      } catch {
        context = null;
      }
    },

    playSound(name) {
      if (!canPlay()) return;
      const deadline = performance.now() + MAX_EFFECT_DELAY_MS;
      loadBuffer(name)
        .then((buffer) => {
          if (canPlay() && performance.now() < deadline) startSource(buffer, false);
        })
        .catch(ignoreError);
    },

    setMusicEnabled(isEnabled) {
      isMusicEnabled = isEnabled;
      updatePlayback();
    },
  };
}
