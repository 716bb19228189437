// Hooks and predicates for browser APIs.
import { useLayoutEffect, useRef, useState } from "preact/hooks";

export const isTextInput = (element) => element.matches("textarea, input[type=text]");

export function useWindowEvent(type, handler) {
  const handlerRef = useRef();
  handlerRef.current = handler;
  useLayoutEffect(() => {
    const listener = (event) => handlerRef.current(event);
    addEventListener(type, listener);
    return () => removeEventListener(type, listener);
  }, [type]);
}

/** The element's client size in CSS pixels, or null in the first render. */
export function useElementSize(elementRef) {
  const [size, setSize] = useState(null);
  useLayoutEffect(() => {
    const element = elementRef.current;
    const measureSize = () => setSize({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measureSize);
    measureSize();
    observer.observe(element);
    return () => observer.disconnect();
  }, [elementRef]);
  return size;
}

export function useMediaQuery(query) {
  const [isMatch, setIsMatch] = useState(() => matchMedia(query).matches);
  useWindowEvent("resize", () => setIsMatch(matchMedia(query).matches));
  return isMatch;
}

/** `value`, or while `isFrozen` the value from the last render that was not frozen. */
export function useFrozenValue(value, isFrozen) {
  const valueRef = useRef(value);
  if (!isFrozen) valueRef.current = value;
  return valueRef.current;
}
