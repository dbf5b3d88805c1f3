// The model's proposals and its map, beside the board.
import { $, HUES, call, element, say, senses, storedBoard } from "./board-parts.js";
import { cardKey } from "./draft.js";

const SHOWN_OF_A_GROUP = 3;

// Resolves to the lemma's proposals, once a worker has made them.
export async function ask(draft) {
  const settings = { model: $("model").value, layer: $("layer").value || null };
  let batch = await call("POST", `${senses}/suggest/`, { ...settings, draft: draft.body });
  while (["queued", "running"].includes(batch.state)) {
    const stage = batch.total ? `${batch.done} of ${batch.total} sentences read.` : "A model’s first use downloads it.";
    const text = batch.has_no_worker ? "No worker is running. Start one with “lexicurate worker”." : `Asking the model. ${stage}`;
    if ($("note").textContent !== text) say(text);
    await new Promise((resume) => setTimeout(resume, 250));
    batch = await call("GET", `suggestions/${batch.id}/`);
  }
  if (batch.state !== "done") throw new Error(batch.error || "The job was cancelled.");
  return (await storedBoard(draft)).proposals;
}

// Those that still speak of the draft. Undoing a step brings back the ones that it had settled.
export function fitting(draft, proposals) {
  const cards = new Set(draft.sentences.map((card) => `${card.sense}\t${cardKey(card)}`));
  const fits = {
    merge: (value) => value.senses.every((name) => draft.sense(name)),
    partition: () => draft.senses.filter(({ sense }) => draft.cardsOf(sense).length).length < 2,
    map: () => false,
  };
  const canMove = (value) => cards.has(`${value.from}\t${value.card}`) && draft.sense(value.to);
  return proposals.filter(({ id, kind, value }) => !draft.now.accepted.includes(id) && (fits[kind] ?? canMove)(value));
}

export function showAdvice(draft, proposals, selected, act) {
  const open = fitting(draft, proposals);
  const map = proposals.find((proposal) => proposal.kind === "map");
  $("advice").hidden = !open.length && !map;
  $("advisor").textContent = proposals[0]?.model ?? "";
  const none = element("li", { className: "muted" }, "The model proposes no change.");
  $("proposals").replaceChildren(...(open.length ? open.map((proposal) => item(draft, proposal, act)) : [none]));
  $("map").hidden = !map;
  const points = draft.sentences.filter((card) => map?.value.points[cardKey(card)]);
  $("map").querySelector("svg").replaceChildren(...points.map((card) => point(draft, card, map.value.points[cardKey(card)], selected, act)));
}

function item(draft, proposal, act) {
  const { senses: merged, groups, to } = proposal.value;
  const sample = (group) => group.slice(0, SHOWN_OF_A_GROUP).map((key) => key.slice(key.indexOf(":") + 1)).join(" · ");
  const defined = (merged ?? [to]).map((name) => draft.sense(name)).filter((sense) => sense?.definition);
  const details = groups?.map(sample) ?? defined.map((sense) => `${sense.sense}: ${sense.definition}`);
  const button = (label, action) =>
    element("button", { className: "small", ariaLabel: `${label}: ${proposal.text}`, onclick: () => action(proposal) }, label);
  return element(
    "li",
    {},
    element("p", {}, `${proposal.text}.`),
    element("ul", { className: "muted" }, ...details.map((text) => element("li", {}, text))),
    element("div", { className: "actions" }, button("Accept", act.accept), button("Dismiss", act.dismiss)),
  );
}

function point(draft, card, [x, y], selected, act) {
  const shape = (tag, attributes, ...children) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  };
  const column = draft.senses.indexOf(draft.sense(card.sense));
  const attributes = { transform: `translate(${100 * x} ${-100 * y})`, "data-hue": column % HUES, class: selected.has(card.id) ? "selected" : "" };
  const made = shape("g", attributes, shape("title", {}, card.sentence), shape("circle", { r: 7.5 }), shape("text", {}, column + 1 || "?"));
  made.onclick = () => act.reveal(card);
  return made;
}
