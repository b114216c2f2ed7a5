// The blocks of a tab, with each frame's in their place.
import type { NodeId } from "../contract/page/api.ts";
import { ARTICLE, type Block, CONTENT, proseLength } from "../contract/page/modules/content.ts";
import type { Frame, Handle } from "../tab/see/frame.ts";
import { type Turn, unlessGone } from "../tab/turn.ts";

export interface Content {
  title: string;
  type: string;
  blocks: Block[];
}

interface Options {
  links?: boolean;
  findMain?: boolean;
}

export async function contentOf(turn: Turn, scope: Handle | undefined, options: Options): Promise<Content> {
  const frame = scope?.frame ?? (await turn.mainFrame());
  return walk(turn, frame, scope?.item.id ?? null, { ...options, findMain: options.findMain && !scope });
}

async function walk(turn: Turn, frame: Frame, scope: NodeId | null, options: Options): Promise<Content> {
  const { title, type, owners, ...walked } = await turn.wait(frame.document.module(CONTENT).walk(scope, options));
  const own = JSON.parse(walked.blocks) as Block[];
  if (owners) markAsides(own, await turn.wait(frame.document.module(ARTICLE).holds(owners)));
  const hasFrames = own.some((block) => block.frame);
  // Only a look finds out what the frames and the fields hold.
  if (!frame.latest && (hasFrames || walked.hasSecrets)) await turn.look("changes");
  if (!hasFrames) return { title, type, blocks: own };

  const expanded = own.map(async (block): Promise<Block[]> => {
    if (!block.frame) return [block];
    const child = frame.children.get(block.frame);
    if (child?.stuck) return [{ text: "! a frame here is not responding", aside: block.aside }];
    const inner = child && (await unlessGone(walk(turn, child, null, { links: options.links })));
    return (inner?.blocks ?? []).map((one, index) => ({
      ...one,
      aside: block.aside,
      anchor: block.anchor && index === 0,
    }));
  });
  return { title, type, blocks: (await Promise.all(expanded)).flat() };
}

/** An extractor that keeps under half of the running text has taken one part of the page for the whole. */
function markAsides(blocks: Block[], held: boolean[]): void {
  if (proseLength(blocks.filter((_, index) => held[index])) * 2 < proseLength(blocks)) return;
  const [first, last] = [held.indexOf(true), held.lastIndexOf(true)];
  const title = blocks.findLastIndex(({ level }, index) => level === 1 && index <= first);
  blocks.forEach((block, index) => {
    // Within the article, the extractor is trusted to drop only stray labels: it also takes lists of links for menus.
    const isSubstance = block.frame !== undefined || block.kind !== undefined || proseLength([block]) > 0;
    const isWithin = index > first && (index < last || (index === last + 1 && block.kind === "code"));
    block.aside = !(held[index] || index === title || (isSubstance && isWithin));
  });
}
