import { answer, api, at } from "../api/client";
import type { NewIndicator } from "../api/types";
import { draftOf, type QuestionDraft } from "./question-draft";

const READS_AT_ONCE = 20;

/** Drafts of indicators. The API names an existing question by its id alone, so each is looked up. */
export async function loadDrafts(indicators: NewIndicator[]): Promise<QuestionDraft[]> {
  const load = async (indicator: NewIndicator): Promise<QuestionDraft> => {
    const { questionId } = indicator;
    if (!questionId) return draftOf(indicator);
    return draftOf(indicator, await answer(api.GET("/v1/questions/{id}", at(questionId))));
  };
  const drafts: QuestionDraft[] = [];
  for (let start = 0; start < indicators.length; start += READS_AT_ONCE)
    drafts.push(...(await Promise.all(indicators.slice(start, start + READS_AT_ONCE).map(load))));
  return drafts;
}
