// The dialog that generates a set of levels along a difficulty curve, and the job's progress.
import { useState } from "preact/hooks";
import { postJson } from "./api.js";
import { Button, Segments } from "./controls.jsx";
import { closeDialog, Form, openDialog } from "./dialog.jsx";
import { setState, useStore } from "./store.jsx";

function LevelSetForm() {
  const { constants, view } = useStore();
  const [gameId, setGameId] = useState(view.levels[view.levelIndex]?.game);
  const [values, setValues] = useState({});
  const games = constants.games.filter((game) => game.levelSet.length > 0);
  const game = games.find(({ id }) => id === gameId) ?? games[0];

  async function startGeneration() {
    const keys = game.levelSet.map(({ keyPath: [key] }) => key).filter((key) => key in values);
    const options = Object.fromEntries(keys.map((key) => [key, values[key]]));
    const response = await postJson("table/generate", { game: game.id, options });
    if (!response.error) {
      closeDialog();
      setState({ isLevelTableOpen: true });
    }
    return response;
  }

  return (
    <div class="dialog-message">
      <p>
        The difficulty rises along a curve, with breathers and peaks, for the average player. The
        new levels come after yours, and repeat none of them.
      </p>
      <Segments
        label="Game"
        choices={games.map(({ id, title }) => [id, title])}
        value={game.id}
        onSelect={setGameId}
      />
      <Form
        fields={game.levelSet}
        values={values}
        onChange={setValues}
        submitLabel="Generate"
        onSubmit={startGeneration}
      />
    </div>
  );
}

export function openLevelSetDialog() {
  openDialog("Generate a set", <LevelSetForm />);
}

export function GenerationStatus({ generation: { state, progressText, progress, messages } }) {
  const headings = {
    running: `${progressText}…`,
    done: "The new levels are at the end. Undo removes them.",
    failed: "No levels were added.",
  };
  return (
    <div id="generation" class={state} role="status">
      <div>
        <b>{headings[state]}</b>
        {state === "running" && <progress aria-label="Progress" value={progress || undefined} />}
        {messages.map((message) => (
          <small key={message}>{message}</small>
        ))}
      </div>
      <Button onClick={() => postJson("table/stop")}>{state === "running" ? "Stop" : "OK"}</Button>
    </div>
  );
}
