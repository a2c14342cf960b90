import { compareInstants, type Fields, fieldsOf } from "@compactor/rules";
import { uuidsIn } from "./edge.ts";
import { type Group, readOwn } from "./group.ts";
import { type Relationship, readEpisodes } from "./read.ts";

const laterEpisodesOf = ({ properties }: Relationship): string[] => uuidsIn(properties.episodes)?.slice(1) ?? [];

/**
 * By uuid, when each edge was last stated again, as the field `updated_at`. For a fact that it already has, Graphiti only
 * adds the episode to the edge, whose own times stay as they were.
 */
export async function readRestatements(group: Group, uuids: string[]): Promise<Map<string, Fields>> {
  const { edges } = await readOwn(group, uuids);
  const episodes = await readEpisodes(group.graph, edges.flatMap(laterEpisodesOf));
  const times = new Map(episodes.map(({ uuid, valid_at, created_at }) => [uuid, valid_at ?? created_at]));
  return new Map(
    edges.map((edge) => {
      const stated = laterEpisodesOf(edge).flatMap((episode) => times.get(episode) ?? []);
      return [edge.uuid, fieldsOf([["episodes.updated_at", stated.sort(compareInstants).at(-1)]])];
    }),
  );
}
