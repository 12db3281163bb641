import { useLayoutEffect, useRef } from "react";

const NEAR = 24; // pixels from the end that count as the end

/**
 * A ref for a scrolling element. It stays at its end as its only child grows, unless the reader has
 * scrolled up. A change of `jumpKey` brings it back to the end.
 */
export function useFollowScroll(jumpKey) {
  const ref = useRef(null);

  useLayoutEffect(() => {
    const element = ref.current;
    let end = 0; // where the end was at the last change of size
    function follow() {
      if (element.scrollTop >= Math.min(end, endOf(element)) - NEAR) {
        element.scrollTop = element.scrollHeight;
      }
      end = endOf(element);
    }
    follow();
    const observer = new ResizeObserver(follow);
    observer.observe(element);
    observer.observe(element.firstElementChild);
    return () => observer.disconnect();
  }, [jumpKey]);

  return ref;
}

const endOf = (element) => element.scrollHeight - element.clientHeight;
