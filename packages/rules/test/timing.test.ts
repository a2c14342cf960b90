import { expect, test } from "vitest";
import { isManyValued, timingOf } from "../src/index.ts";

const timing = (fact: string, more = {}) => timingOf({ source: "ada", relation: "IS", target: "x", fact, ...more });

test.for([
  "Ada works at Acme.",
  "ada works at acme",
  "Grace Brewster Hopper lives in Arlington.",
  "Likes tea",
  "I prefer aisle seats.",
  "I'm a nurse.",
  "The user is a nurse.",
  "User owns a bike.",
  "Is allergic to penicillin.",
])("a state that opens the sentence is lasting: %s", (fact) => expect(timing(fact)).toBe("lasting"));

test.for([
  "Ada has a migraine.",
  "Ada is in Rome.",
  "Ada is flying to Oslo.",
  "Ada is arguing with Bo.",
  "Ada visited the clinic where Bo works.",
  "Saved lives at the flood.",
  "Saw works by Klee.",
  "Use the side door.",
  "I live-streamed the match.",
  "Works council met.",
  "Plays chess every Monday, and swims on Fridays.",
  "Ada works a night shift.",
  "Told Bo Ada works at Acme.",
  "Ada spricht Polnisch.",
  "Ada chicago",
])("anything else may be an event: %s", (fact) => expect(timing(fact)).toBe("other"));

test.for([
  "Had a migraine today.",
  "TOMORROW is the exam",
  "Ran 5 km last week.",
  "Fell two days ago.",
  "Flies home in three weeks.",
  "Called Bo just now.",
  "Had surgery last June.",
  JSON.stringify({ content: "Diary:\nToday I had a migraine" }),
  "Sees the dentist on Monday.",
  "Has a dentist appointment Friday.",
  "Ada likes jazz this evening.",
  "我今天头疼",
  "三天前去了医院",
  "आज सिरदर्द था",
  "Hace dos días fui al médico.",
  "J’ai mal aujourd’hui.",
  "سأسافر غداً",
  "আজ মাথাব্যথা",
  "Ontem tive enxaqueca.",
  "Сегодня болела голова.",
  "Hari ini sakit kepala.",
  "آج سر درد تھا",
  "Gestern hatte ich Migräne.",
  "昨日は頭痛がした",
])("a word of relative time is found: %s", (fact) => expect(timing(fact)).toBe("relative"));

test("without a sentence, the label and the target speak", () => {
  expect(timing("", { relation: "WORKS_AT" })).toBe("lasting");
  expect(timing("", { relation: "livesIn" })).toBe("lasting");
  expect(timing("", { relation: "VISITED" })).toBe("other");
  expect(timing("", { relation: "HAD_MIGRAINE", target: "today" })).toBe("relative");
});

test("only a label that plainly has many values is exempt from what lies between", () => {
  expect(["LIKES", "knows", "USES_TOOL", "LIVES_IN", "USERNAME"].filter(isManyValued)).toEqual([
    "LIKES",
    "knows",
    "USES_TOOL",
  ]);
});
