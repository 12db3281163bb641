import { useEffect, useState } from "react";
import { stopTurn } from "./api.js";

/**
 * Stops a chat's turn on the server, which also ends its stream. The `stop` of `useChat` would only
 * hang up, and the turn would go on and be billed.
 */
export function useStop(id, isBusy) {
  const [isStopping, setStopping] = useState(false);
  const [error, setError] = useState(null);

  useEffect(() => {
    if (!isBusy) {
      setStopping(false);
      setError(null);
    }
    if (!isBusy || !isStopping) return;

    let isWanted = true;
    async function ask() {
      try {
        // There is no turn to stop while the message is still uploading, so ask until there is.
        while (isWanted && !(await stopTurn(id)).accepted) {
          await new Promise((resolve) => setTimeout(resolve, 500));
        }
      } catch (error) {
        if (!isWanted) return;
        setStopping(false);
        setError(error);
      }
    }
    setError(null);
    ask();
    return () => {
      isWanted = false;
    };
  }, [id, isBusy, isStopping]);

  return { isStopping, error, stop: () => setStopping(true) };
}
