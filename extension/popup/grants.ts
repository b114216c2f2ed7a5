import type { GrantRow, Overview } from "../../src/contract/extension/api.ts";
import { element } from "./dom.ts";

const TIERS: [GrantRow["tier"], name: string, allows: string][] = [
  ["read", "Read", "Read the tab on screen"],
  ["act", "Act", "Also open tabs, click and type"],
  ["full", "Full", "Also upload files, and use the permissions below"],
];

export interface GrantActions {
  save(grant: GrantRow): void;
  remove(agent: string): void;
}

/** A row for each agent that has a grant, and one for adding another. */
export function grantRows({ grants, agents }: Overview, actions: GrantActions): HTMLElement[] {
  const ungranted = agents.filter((agent) => !grants.some((grant) => grant.agent === agent));
  const names = element("datalist", { id: "agents" }, ...ungranted.map((value) => element("option", { value })));
  return [...grants.map((grant) => row(grant, actions)), row(undefined, actions), names];
}

function row(grant: GrantRow | undefined, { save, remove }: GrantActions): HTMLElement {
  const whose = grant ? `of ${grant.agent}` : "of the new grant";
  const agent = element("input", {
    placeholder: "Agent",
    ariaLabel: "Agent",
    required: true,
    value: grant?.agent ?? "",
  });
  agent.setAttribute("list", "agents");
  // A grant that gives nothing in this browser shows as what it is here.
  const shownTier = grant?.ownOnly ? "read" : (grant?.tier ?? "act");
  const options = TIERS.map(([value, name, title]) =>
    element("option", { value, title, selected: value === shownTier }, name),
  );
  const tier = element("select", { ariaLabel: `Tier ${whose}` }, ...options);
  const listed = grant?.hosts.join(", ") ?? "";
  const hosts = element("input", {
    ariaLabel: `Hosts ${whose}`,
    placeholder: "example.com, localhost",
    value: listed,
    title: listed,
    required: true,
    spellcheck: false,
  });
  const submit = element(
    "button",
    { className: grant ? "primary" : "", hidden: grant !== undefined },
    grant ? "Save" : "Add",
  );
  const form = element("form", { className: "grant" }, grant ? nameOf(grant) : agent, tier, hosts, submit);
  form.onsubmit = (event) => {
    event.preventDefault();
    const given = hosts.value.split(/[\s,]+/).filter(Boolean);
    save({ agent: agent.value.trim(), tier: tier.value as GrantRow["tier"], hosts: given });
  };
  if (!grant) return form;
  const ariaLabel = `Remove the grant ${whose}`;
  const cross = element("button", { type: "button", className: "plain", ariaLabel, title: ariaLabel }, "×");
  cross.onclick = () => remove(grant.agent);
  form.append(cross);
  form.oninput = () => {
    cross.hidden = tier.value !== shownTier || hosts.value !== listed;
    submit.hidden = !cross.hidden;
  };
  return form;
}

function nameOf({ agent }: GrantRow): HTMLElement {
  return element("span", { className: "name", title: agent }, agent === "*" ? "Any other" : agent);
}
