// The panel of the Creatives tab: the axes of the matrix, and their options.
import { postJson, runCommand } from "./api.js";
import { Button, Icon, IconButton, joinClasses } from "./controls.jsx";
import { openDialog, PromptForm } from "./dialog.jsx";
import {
  getOptionArguments,
  listChanges,
  resetOverride,
  runSelectionCommand,
  selectOption,
} from "./overrides.jsx";
import { LEVEL_TAB, setState, useStore } from "./store.jsx";

// `tab` is where the options of an axis with that name are first edited.
const AXIS_PRESETS = [
  { name: "hook", icon: "font", title: "Hooks", description: "Other headlines", tab: "Texts" },
  { name: "look", icon: "picture", title: "Looks", description: "Other themes", tab: "Look" },
  { name: "board", icon: "board", title: "Boards", description: "Other levels", tab: LEVEL_TAB },
];

function openNameDialog(title, submitLabel, command, values, name = "") {
  const description = "It becomes part of each file's name, or a column of the pack's index.";
  openDialog(
    title,
    <PromptForm
      fields={[{ keyPath: ["name"], kind: "text", label: "Name", description }]}
      initialValues={{ name }}
      submitLabel={submitLabel}
      onSubmit={(input) => postJson(`do/${command}`, { ...values, ...input })}
    />,
  );
}

const openRenameDialog = (noun, values, name) =>
  openNameDialog(`Rename the ${noun}`, "Rename", `rename_${noun}`, values, name);

function OptionRow({ option, defaultTab }) {
  const { view } = useStore();
  const { axis, name, isDisplayed, hasError } = option;
  const values = getOptionArguments(option);
  const changes = listChanges(view, option);
  const editOption = (tab) =>
    selectOption(option, () => setState({ activeTab: tab ?? defaultTab }));
  return (
    <li class={joinClasses({ "is-displayed": isDisplayed })} aria-label={`${axis} · ${name}`}>
      <div class="option-title">
        <button
          type="button"
          class={joinClasses({ name: true, "has-error": hasError })}
          title="Rename"
          aria-label={`Rename ${name}`}
          onClick={() => openRenameDialog("option", values, name)}
        >
          <span>{name}</span>
          <Icon name="pen" />
        </button>
        <IconButton
          icon="copy"
          label={`Duplicate ${name}`}
          onClick={() => runSelectionCommand("add_option", { axis, copied_option: name })}
        />
        <IconButton
          icon="trash"
          label={`Delete ${name}`}
          onClick={() => runSelectionCommand("remove_option", values)}
        />
        <Button class="edit" onClick={() => editOption(changes[0]?.tab)}>
          Edit
        </Button>
      </div>
      <div class="changes">
        {changes.length === 0 && <small>No changes yet</small>}
        {changes.map(({ label, tab, keyPaths }) => (
          <span key={`${tab}/${label}`} class="change">
            <Button onClick={() => editOption(tab)}>{label}</Button>
            <IconButton
              icon="close"
              label={`Reset ${label}`}
              onClick={() => resetOverride(option, keyPaths)}
            />
          </span>
        ))}
      </div>
    </li>
  );
}

function AxisSection({ axis: { name: axis, options } }) {
  const { view } = useStore();
  const changedOption = options.find(({ overrides }) => overrides.length > 0);
  const defaultTab =
    (changedOption && listChanges(view, changedOption)[0].tab) ??
    (AXIS_PRESETS.find(({ name }) => axis.toLowerCase().startsWith(name))?.tab || "Look");
  return (
    <section class="axis" aria-label={axis}>
      <div class="option-title">
        <button
          type="button"
          class="name"
          title="Rename"
          aria-label={`Rename ${axis}`}
          onClick={() => openRenameDialog("axis", { axis }, axis)}
        >
          <h2>{axis}</h2>
          <Icon name="pen" />
        </button>
        <IconButton
          icon="trash"
          label={`Delete ${axis}`}
          onClick={() => runSelectionCommand("remove_axis", { axis })}
        />
        <Button icon="plus" onClick={() => runSelectionCommand("add_option", { axis })}>
          Add option
        </Button>
      </div>
      <ul>
        {options.map((option) => (
          <OptionRow key={option.name} option={option} defaultTab={defaultTab} />
        ))}
      </ul>
    </section>
  );
}

export function AxisList() {
  const { axes } = useStore().view.matrix;
  const presets = AXIS_PRESETS.filter((preset) => !axes.some(({ name }) => name === preset.name));
  return (
    <>
      {axes.map((axis) => (
        <AxisSection key={axis.name} axis={axis} />
      ))}
      <section class="axis-presets">
        <h3>{axes.length ? "Add another axis" : "What should vary?"}</h3>
        {presets.map(({ name, icon, title, description }) => (
          <Button
            key={name}
            icon={icon}
            aria-label={title}
            onClick={() => runCommand("add_axis", { name })}
          >
            {title} <small class="description">{description}</small>
          </Button>
        ))}
        <Button icon="plus" onClick={() => openNameDialog("Add an axis", "Add", "add_axis", {})}>
          Something else…
        </Button>
      </section>
    </>
  );
}
