// The review page: filters the creatives, and plays one in a dialog.
const getElement = (id) => document.getElementById(id);
const cards = [...getElement("creatives").children];
const chipGroups = [...document.querySelectorAll("nav [role=group]")];
const chips = [...document.querySelectorAll("nav button")];
const dialog = document.querySelector("dialog");
let activeCard = null;
let selectedLanguage = null; // applies to each creative that has it; null for their defaults

const isPressed = (button) => button.getAttribute("aria-pressed") === "true";
const setPressed = (button, value) => button.setAttribute("aria-pressed", value);
const getVisibleCards = () => cards.filter((card) => !card.hidden);

// A card is visible if it matches a pressed chip in every group that has one.
function applyFilters() {
  const pressedChips = chips.filter(isPressed);
  const activeGroups = chipGroups
    .map((group) => pressedChips.filter((chip) => group.contains(chip)))
    .filter((groupChips) => groupChips.length);
  for (const card of cards) {
    const cardValues = card.dataset.chips.split(" ");
    const matchesCard = (chip) => cardValues.includes(chip.value);
    card.hidden = !activeGroups.every((groupChips) => groupChips.some(matchesCard));
  }
  const isFiltered = pressedChips.length > 0;
  getElement("count").firstChild.textContent = isFiltered
    ? `${getVisibleCards().length} of ${cards.length}`
    : "Tap one to play it";
  getElement("clear").hidden = !isFiltered;
  // The filters are stored in the URL's fragment, so that the link can be shared.
  const fragment = pressedChips.map((chip) => chip.value).join();
  history.replaceState(null, "", isFiltered ? `#${fragment}` : location.href.split("#")[0]);
}

const getLanguages = (card) => card.dataset.languages.split(" ");

function getLanguageLabel(tag) {
  try {
    return `${new Intl.DisplayNames("en", { type: "language" }).of(tag)} (${tag})`;
  } catch {
    return tag; // an old browser, or a tag that Intl rejects
  }
}

// Fills the menu with the card's languages, and returns the tag to play it in.
function updateLanguageMenu(card) {
  const tags = getLanguages(card);
  const language = tags.includes(selectedLanguage) ? selectedLanguage : tags[0];
  getElement("language").replaceChildren(
    ...tags.map((tag) => new Option(getLanguageLabel(tag), tag)),
  );
  getElement("language").value = getElement("language-tag").textContent = language;
  getElement("language-menu").hidden = tags.length < 2;
  return language;
}

// Creates a new iframe each time, because setting `src` would add a browser history entry.
function playCreative(card) {
  activeCard = card;
  const frame = document.createElement("iframe");
  frame.src = `${card.querySelector(".play").href}#${updateLanguageMenu(card)}`;
  frame.title = getElement("player-title").textContent = card.querySelector("h3").textContent;
  frame.allow = "autoplay";
  if (!dialog.open) dialog.showModal();
  getElement("screen").replaceChildren(frame);
}

function playAdjacentCreative(offset) {
  const visibleCards = getVisibleCards();
  const index = visibleCards.indexOf(activeCard) + offset + visibleCards.length;
  playCreative(visibleCards[index % visibleCards.length]);
}

for (const chip of chips) {
  setPressed(chip, location.hash.slice(1).split(",").includes(chip.value));
  chip.onclick = () => {
    setPressed(chip, !isPressed(chip));
    applyFilters();
  };
}
for (const card of cards) {
  card.querySelector(".play").onclick = (event) => {
    if (!dialog.showModal || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    playCreative(card);
  };
}
getElement("clear").onclick = () => {
  for (const chip of chips) setPressed(chip, false);
  applyFilters();
};
getElement("previous").onclick = () => playAdjacentCreative(-1);
getElement("next").onclick = () => playAdjacentCreative(1);
getElement("language").onchange = ({ target }) => {
  selectedLanguage = target.selectedIndex ? target.value : null;
  playCreative(activeCard);
};
getElement("restart").onclick = () => playCreative(activeCard);
getElement("rotate").onclick = () =>
  setPressed(getElement("rotate"), dialog.classList.toggle("is-landscape"));
getElement("close").onclick = () => dialog.close();
dialog.onclose = () => getElement("screen").replaceChildren();
applyFilters();
