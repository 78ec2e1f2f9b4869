/** Every page of a list. */
export async function allPages<T extends { nextPageToken: string }>(
  readPage: (pageToken: string) => Promise<T>,
): Promise<T[]> {
  const pages: T[] = [];
  do pages.push(await readPage(pages.at(-1)?.nextPageToken ?? ""));
  while (pages.at(-1)?.nextPageToken);
  return pages;
}
