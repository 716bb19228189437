// Windowed rendering of a long list of levels.
import { useLayoutEffect, useState } from "preact/hooks";
import { useElementSize } from "./hooks.js";

const OVERSCAN_COUNT = 4; // items rendered beyond each edge of the viewport
const THUMBNAIL_DELAY_MS = 150;

/** The range of items to render in a scrolling element, where each takes `stride` pixels. */
export function useVisibleRange(scrollerRef, itemCount, stride, isHorizontal = false) {
  const size = useElementSize(scrollerRef);
  const [firstIndex, setFirstIndex] = useState(0);
  useLayoutEffect(() => {
    const element = scrollerRef.current;
    const updateIndex = () =>
      setFirstIndex(Math.floor((isHorizontal ? element.scrollLeft : element.scrollTop) / stride));
    updateIndex();
    element.addEventListener("scroll", updateIndex, { passive: true });
    return () => element.removeEventListener("scroll", updateIndex);
  }, [scrollerRef, stride, isHorizontal]);
  const visibleCount = Math.ceil((size?.[isHorizontal ? "width" : "height"] ?? 0) / stride) + 1;
  const end = Math.min(itemCount, firstIndex + visibleCount + OVERSCAN_COUNT);
  return { start: Math.max(0, end - visibleCount - 2 * OVERSCAN_COUNT), end };
}

/** Loads once `scrollIndex` is steady, so that the server skips the levels that scroll past. */
export function Thumbnail({ imageKey, scrollIndex }) {
  const [isDue, setIsDue] = useState(false);
  useLayoutEffect(() => {
    const timer = setTimeout(setIsDue, THUMBNAIL_DELAY_MS, true);
    return () => clearTimeout(timer);
  }, [scrollIndex]);
  return isDue && <img loading="lazy" src={`thumbnail?key=${imageKey}`} alt="" draggable={false} />;
}
