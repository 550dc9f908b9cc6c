const NUMBERS = new Intl.NumberFormat("en-US");

export function grouped(count: number): string {
  return NUMBERS.format(count);
}

export function countOf(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function percent(share: number): string {
  return share > 0 && share < 0.001 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
}

export function head(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1)}…`;
}

/** Names differ at their end, so that is what stays. */
export function tail(text: string, most: number): string {
  return text.length <= most ? text : `…${text.slice(1 - most)}`;
}
