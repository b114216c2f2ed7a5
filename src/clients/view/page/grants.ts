import type { ApprovalRequest } from "../../../contract/socket/messages.ts";
import type { Grant, Tier } from "../../../policy/grants.ts";
import type { FromPage, ShownGrants } from "../messages.ts";
import { button, byId, make, question, redraw } from "./dom.ts";

export class GrantsEditor {
  readonly #send: (message: FromPage) => void;
  readonly #agent = byId<HTMLInputElement>("grant-agent");
  readonly #tier = byId<HTMLSelectElement>("grant-tier");
  readonly #hosts = byId<HTMLInputElement>("grant-hosts");
  readonly #ownOnly = byId<HTMLInputElement>("grant-own");

  constructor(send: (message: FromPage) => void) {
    const dialog = byId<HTMLDialogElement>("grants");
    this.#send = send;
    byId("edit-grants").onclick = () => dialog.showModal();
    byId("grants-done").onclick = () => dialog.close();
    byId("grant").onsubmit = (event) => {
      event.preventDefault();
      const [agent, tier, hosts] = [this.#agent.value.trim(), this.#tier.value as Tier, [this.#hosts.value]];
      send({ type: "set-grant", grant: { agent, tier, hosts, ownOnly: this.#ownOnly.checked } });
    };
  }

  show({ grants, approvals }: ShownGrants): void {
    const remove = (agent: string, approvalsOnly: boolean) => () =>
      this.#send({ type: "remove-grant", agent, approvalsOnly });
    redraw("grant-list", [grants, approvals], () => [
      ...grants.map((grant) =>
        make(
          "div",
          "grant",
          make("b", "", grant.agent),
          make("span", "", `${grant.tier} on ${grant.hosts.join(", ")}${grant.ownOnly ? "" : ", in your browser too"}`),
          button("", () => this.#edit(grant), "Edit"),
          button("", remove(grant.agent, false), "Remove"),
        ),
      ),
      ...[...new Set(approvals.map(({ agent }) => agent))].map((agent) => {
        const allowed = approvals.filter((one) => one.agent === agent).map(({ to }) => to);
        const text = make("span", "", `may always ${allowed.join("; ")}`);
        return make("div", "grant", make("b", "", agent), text, button("", remove(agent, true), "Forget"));
      }),
    ]);
  }

  suggest(agents: string[]): void {
    redraw("agents", agents, () => agents.map((agent) => make("option", "", agent)));
  }

  confirm(request: ApprovalRequest): void {
    const dialog = byId<HTMLDialogElement>("confirm");
    dialog.returnValue = "no";
    dialog.replaceChildren(...question(request, (approval) => dialog.close(approval)));
    dialog.onclose = () => this.#send({ type: "confirmed", isYes: dialog.returnValue !== "no" });
    dialog.showModal();
  }

  #edit({ agent, tier, hosts, ownOnly = false }: Grant): void {
    this.#agent.value = agent;
    this.#tier.value = tier;
    this.#hosts.value = hosts.join(" ");
    this.#ownOnly.checked = ownOnly;
    this.#hosts.focus();
  }
}
