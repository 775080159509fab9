import { type Block, isHidden } from './blocks.ts';
import type { Element } from './tree.ts';

const furniture = new Set(['nav', 'footer', 'aside', 'noscript', 'dialog']);

export function mainBlocks(blocks: Block[]): Block[] {
  const isFurniture = (element: Element | null): boolean =>
    element !== null && (furniture.has(element.tag) || isHidden(element) || isFurniture(element.parent));
  return blocks.filter((block) => !isFurniture(block.owner));
}
