/** How many calls have changed data, or may have. Data from before the latest is stale. */
export let changes = 0;

export function noteChange(): void {
  changes++;
}
