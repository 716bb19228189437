// The bars above and below the board: tools and colours, or the controls of a playtest.
import { runCommand } from "./api.js";
import {
  Button,
  formatCount,
  Icon,
  IconButton,
  joinClasses,
  Radio,
  RadioGroup,
} from "./controls.jsx";
import { isTextInput, useWindowEvent } from "./hooks.js";
import { getState, setState, useStore } from "./store.jsx";

export const getSelectedTool = ({ tools }, { toolName }) =>
  tools.find(({ name }) => name === toolName) ?? tools[0];

export const getSelectedColor = ({ swatches }, { color }) =>
  (swatches.find((swatch) => swatch.color === color) ?? swatches[0]).color;

export function startPlaytest({ isSolutionVisible = false, isTutorial = false } = {}) {
  setState({ isSolutionVisible });
  runCommand("start_playtest", { is_tutorial: isTutorial });
}

const stopPlaytest = () => runCommand("stop_playtest");
const stepPlaytest = (offset) => runCommand("step_playtest", { offset });

/** If the selected tool takes no colour, this also selects one that does. */
function selectColor(level, color) {
  const selectedTool = getSelectedTool(level, getState());
  const tool = selectedTool.takesColor
    ? selectedTool
    : level.tools.findLast(({ takesColor }) => takesColor);
  setState({ color, toolName: tool.name });
}

export function useToolShortcuts() {
  useWindowEvent("keydown", (event) => {
    const state = getState();
    const { level } = state.view;
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    const isInControl = isTextInput(event.target) || event.target.matches("select");
    if (!level?.tools || state.dialog || hasModifier || isInControl) return;
    const offset = { "[": -1, "]": 1 }[event.key];
    const tool = level.tools[Number(event.key) - 1];
    if (level.playtest) {
      if (offset) stepPlaytest(offset);
      else if (event.key === "Escape") stopPlaytest();
    } else if (tool) {
      setState({ toolName: tool.name });
    } else if (offset) {
      const { swatches } = level;
      const index = swatches.findIndex(({ color }) => color === getSelectedColor(level, state));
      selectColor(level, swatches.at((index + offset) % swatches.length).color);
    }
  });
}

function EditingToolbar({ level }) {
  const selectedTool = getSelectedTool(level, useStore());
  return (
    <>
      <RadioGroup label="Tool" class="segments tools">
        {level.tools.map((tool, index) => (
          <Radio
            key={tool.name}
            group="tool"
            label={tool.name}
            title={`${tool.name} (${index + 1})`}
            checked={tool === selectedTool}
            onSelect={() => setState({ toolName: tool.name })}
          >
            <Icon name={tool.icon} />
            <span>{tool.name}</span>
          </Radio>
        ))}
      </RadioGroup>
      <span class="spacer" />
      {level.commands.map(({ name, description }) => (
        <Button
          key={name}
          title={description}
          onClick={() => runCommand("run_level_command", { name })}
        >
          {name}
        </Button>
      ))}
      <Button
        icon="play"
        class="collapsible"
        disabled={level.analysis.status === "invalid"}
        onClick={() => startPlaytest()}
      >
        Play
      </Button>
    </>
  );
}

function PlaytestToolbar() {
  const { isSolutionVisible } = useStore();
  return (
    <>
      <h2>{isSolutionVisible ? "Solution" : "Playing"}</h2>
      <span class="spacer" />
      <Button icon="pen" class="primary" onClick={stopPlaytest}>
        Back to editing
      </Button>
    </>
  );
}

function RecordingToolbar({ playtest: { turn: moveCount, isVideo } }) {
  async function saveMoves() {
    if (await runCommand(isVideo ? "save_video_moves" : "save_tutorial")) stopPlaytest();
  }
  return (
    <>
      <h2 class="recording">Recording</h2>
      <span class="spacer" />
      <Button onClick={stopPlaytest}>Cancel</Button>
      <Button icon="check" class="primary" disabled={!moveCount} onClick={saveMoves}>
        Keep {formatCount(moveCount, "move")}
      </Button>
    </>
  );
}

export function Toolbar({ level }) {
  const { tools, playtest } = level;
  return (
    <div id="toolbar">
      {tools && !playtest && <EditingToolbar level={level} />}
      {playtest &&
        (playtest.isTutorial || playtest.isVideo ? (
          <RecordingToolbar playtest={playtest} />
        ) : (
          <PlaytestToolbar />
        ))}
    </div>
  );
}

function Palette({ level }) {
  const state = useStore();
  const tool = getSelectedTool(level, state);
  const selectedColor = getSelectedColor(level, state);
  return (
    <>
      <p class="tool-hint">{tool.description}</p>
      <RadioGroup label="Colour" class={joinClasses({ palette: true, inactive: !tool.takesColor })}>
        {level.swatches.map(({ color, name, displayColor, pieceCount, hasInvalidCount }) => (
          <Radio
            key={color}
            group="color"
            label={name}
            title={name}
            class={joinClasses({ swatch: true, automatic: !color })}
            style={{ "--color": displayColor }}
            checked={color === selectedColor}
            // `click` also fires for the checked radio, which must still switch the tool.
            onClick={() => selectColor(level, color)}
            onSelect={() => selectColor(level, color)}
          >
            {!color && "Auto"}
            {pieceCount > 0 && <b class={hasInvalidCount ? "invalid-count" : ""}>{pieceCount}</b>}
          </Radio>
        ))}
      </RadioGroup>
    </>
  );
}

function getPlaytestHint({ isTutorial, isVideo }) {
  if (isTutorial) return "Play the moves that the hand should teach.";
  if (isVideo) return "Play the moves that the video should show. They may lose.";
  return "Tap the board to play from here, or step along a way to win.";
}

function Timeline({ level: { playtest, analysis } }) {
  const { turn } = playtest;
  const lastTurn = turn + analysis.solutionLength;
  const seekTurn = (newTurn) => runCommand("seek_turn", { turn: newTurn }, "seek");
  return (
    <>
      <p class="tool-hint">{getPlaytestHint(playtest)}</p>
      <div class="timeline">
        <IconButton
          icon="first"
          label="Back to the start"
          disabled={!turn}
          onClick={() => seekTurn(0)}
        />
        <IconButton
          icon="previous"
          label="One move back"
          disabled={!turn}
          onClick={() => stepPlaytest(-1)}
        />
        <IconButton
          icon="next"
          label="Next move of the solution"
          disabled={!analysis.solutionLength && analysis.status !== "pending"}
          onClick={() => stepPlaytest(1)}
        />
        <input
          type="range"
          aria-label="Move"
          min={0}
          max={lastTurn}
          value={String(turn)}
          style={{ "--progress": `${(100 * turn) / (lastTurn || 1)}%` }}
          onInput={({ currentTarget }) => seekTurn(currentTarget.valueAsNumber)}
        />
        <output>
          {turn} / {lastTurn}
        </output>
      </div>
    </>
  );
}

export function BoardFooter({ level }) {
  const Content = level.playtest ? Timeline : Palette;
  return <div id="board-footer">{level.tools && <Content level={level} />}</div>;
}
