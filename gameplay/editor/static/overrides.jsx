// The options of the matrix outside the Creatives tab: which one is edited, and what each overrides.
import { useLayoutEffect } from "preact/hooks";
import { postJson, runCommand } from "./api.js";
import { Button, Icon, joinClasses, Radio, RadioGroup } from "./controls.jsx";
import { getRejectedDrafts, rebaseDrafts, sendDrafts } from "./drafts.js";
import { runAfterFlush } from "./saving.jsx";
import { CREATIVES_TAB, getState, LEVEL_TAB, SCENE_TAB, setState, useStore } from "./store.jsx";
import { showErrorToast } from "./toast.jsx";

const MAX_LINK_COUNT = 4;
const ORIENTATIONS = ["portrait", "landscape"];

export const listOptions = ({ matrix }) => matrix.axes.flatMap(({ options }) => options);
export const getEditedOption = (view) => listOptions(view).find(({ isEdited }) => isEdited);
export const getOptionArguments = ({ axis, name }) => ({ axis, option: name });
export const formatCreative = ({ axes }, { options }) =>
  options.map((name, index) => `${axes[index].name} ${name}`).join(" · ");
export const formatOption = ({ axis, name }) => `${axis} · ${name}`;

/**
 * Runs a command that changes the edited option. It is queued at once, so that earlier input goes
 * to the old option and later input to the new one, however slowly the server responds.
 */
export async function runSelectionCommand(name, values, onSuccess) {
  sendDrafts();
  const { isCancelled, error } = await postJson(`do/${name}`, values, {
    shouldCancel: () => getRejectedDrafts(getState()).length > 0,
    onResponse: (response) => response.file && rebaseDrafts(response),
  });
  if (isCancelled) runAfterFlush(() => runSelectionCommand(name, values, onSuccess));
  else if (error) showErrorToast(error);
  else onSuccess?.();
}

/** Redirects edits to `option` or, if it is null, to the base variant. */
export const selectOption = (option, onSuccess) =>
  runSelectionCommand("select_option", option ? getOptionArguments(option) : {}, onSuccess);

export const resetOverride = (option, keyPaths) =>
  runCommand("reset_override", { ...getOptionArguments(option), key_paths: keyPaths });

const isPrefix = (prefix, keyPath) => prefix.every((key, index) => key === keyPath[index]);

/** The overrides of `option` that set the field at `keyPath`, a part of it, or its parent. */
function findOverrides(option, keyPath) {
  // A layer's field is stored under its orientation or, if both share it, under the layer.
  const isLayerField = keyPath[0] === "scene" && ORIENTATIONS.includes(keyPath[3]);
  const keyPaths = isLayerField ? [keyPath, keyPath.toSpliced(3, 1)] : [keyPath];
  return option.overrides.filter((override) =>
    keyPaths.some((path) => isPrefix(path, override) || isPrefix(override, path)),
  );
}

/** The `{ label, tab }` of the field that `keyPath` belongs to. */
function findOverriddenField({ tabs }, keyPath) {
  if (keyPath[0] === "levels") return { label: "Levels", tab: LEVEL_TAB };
  if (keyPath[0] === "scene") return { label: `Layer ${keyPath[2] ?? ""}`, tab: SCENE_TAB };
  const omitLanguage = (path) => (path[0] === "texts" ? path.toSpliced(1, 1) : path);
  const path = omitLanguage(keyPath);
  const fields = tabs.flatMap(({ title, sections }) =>
    sections.flatMap((section) => section.fields.map((field) => ({ ...field, tab: title }))),
  );
  const field = fields.findLast((item) => isPrefix(omitLanguage(item.keyPath), path));
  if (field?.kind === "texts") return { label: "Texts", tab: field.tab };
  return field ?? { label: path.join(" ") };
}

/** The `{ label, tab, keyPaths }` of each field that `option` overrides. */
export function listChanges(view, option) {
  const changes = option.overrides.map((keyPath) => {
    const { label, tab } = findOverriddenField(view, keyPath);
    return { label, tab, keyPath };
  });
  return [...Map.groupBy(changes, ({ label, tab }) => `${tab}/${label}`).values()].map((group) => ({
    ...group[0],
    keyPaths: group.map(({ keyPath }) => keyPath),
  }));
}

/** Names the options that override the field at `keyPath`, and resets the edited one's override. */
export function OverrideNote({ keyPath }) {
  const { view } = useStore();
  const editedOption = getEditedOption(view);
  const ownOverrides = editedOption ? findOverrides(editedOption, keyPath) : [];
  // Of two options, that of the later axis takes precedence.
  const editedAxisIndex = view.matrix.axes.findIndex(({ name }) => name === editedOption?.axis);
  const otherOptions = view.matrix.axes
    .filter((_, index) =>
      ownOverrides.length ? index > editedAxisIndex : index !== editedAxisIndex,
    )
    .flatMap(({ options }) => options)
    .filter((option) => findOverrides(option, keyPath).length > 0);
  return (
    <>
      {ownOverrides.length > 0 && (
        <p class="override-note own">
          <span>Only in {formatOption(editedOption)}</span>
          <Button
            icon="undo"
            title="Use the value that all creatives share"
            onClick={() => resetOverride(editedOption, ownOverrides)}
          >
            Reset
          </Button>
        </p>
      )}
      {otherOptions.length > 0 && (
        <p class="override-note">
          <span>Overridden by</span>
          {otherOptions.slice(0, MAX_LINK_COUNT).map((option) => (
            <Button key={formatOption(option)} onClick={() => selectOption(option)}>
              {formatOption(option)}
            </Button>
          ))}
          {otherOptions.length > MAX_LINK_COUNT &&
            `and ${otherOptions.length - MAX_LINK_COUNT} more`}
        </p>
      )}
    </>
  );
}

/** The bar that selects what the form edits: every creative, or one option. */
export function OptionBar() {
  const { view, activeTab } = useStore();
  const editedOption = getEditedOption(view);
  useLayoutEffect(() => {
    const checkedChoice = document.querySelector("#option-bar .option:has(:checked)");
    checkedChoice?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [editedOption?.axis, editedOption?.name, activeTab]);
  if (view.matrix.axes.length === 0 || activeTab === CREATIVES_TAB) return null;
  const renderChoice = (option, label, text) => (
    <Radio
      key={label}
      group="edited-option"
      label={label}
      class={option?.hasError ? "has-error" : ""}
      checked={option === editedOption}
      onSelect={() => selectOption(option)}
    >
      {text}
    </Radio>
  );
  return (
    <div id="option-bar" class={joinClasses({ "is-option": editedOption })}>
      <strong>
        <Icon name="pen" />
        Editing
      </strong>
      <RadioGroup label="Edits apply to" class="chips">
        {renderChoice(undefined, "All creatives", "All creatives")}
        {view.matrix.axes.map(({ name, options }) => [
          <small key={name}>{name}</small>,
          options.map((option) => renderChoice(option, formatOption(option), option.name)),
        ])}
      </RadioGroup>
      {editedOption && (
        <>
          <span class="hint">
            Edits change only the creatives with {formatOption(editedOption)}.
          </span>
          <Button onClick={() => selectOption(null, () => setState({ activeTab: CREATIVES_TAB }))}>
            Done
          </Button>
        </>
      )}
    </div>
  );
}
