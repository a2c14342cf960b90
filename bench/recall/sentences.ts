// The material from which users are drawn. A model wrote the sentences and their labels. `$` stands for a value.
const list = (items: string): string[] => items.split(", ");

/** Something that has one value at a time. */
export interface Changing {
  question: string;
  values: string[];
  /** Rewordings of one another. */
  says: string[];
  /** Tells of the last change as an event, which no later fact could end. */
  news: string;
}

export const CHANGING: Changing[] = [
  {
    question: "Where does the user live?",
    values: list("Berlin, Lisbon, Ghent, Tartu, Leeds, Osaka, Denver, Turin, Malmo, Quito, Perth, Krakow"),
    says: ["Lives in $", "Resides in $", "Has their home in $"],
    news: "Moved to $",
  },
  {
    question: "What is the user's job?",
    values: list("nurse, teacher, baker, plumber, librarian, pilot, translator, chef, surveyor, paramedic"),
    says: ["Works as a $", "Is a $ by profession", "Earns a living as a $"],
    news: "Changed careers and became a $",
  },
  {
    question: "What car does the user drive?",
    values: list("Fiat, Volvo, Skoda, Toyota, Renault, Kia, Subaru, Peugeot"),
    says: ["Drives a $", "Their car is a $"],
    news: "Traded the old car in for a $",
  },
  {
    question: "Who is the user's manager?",
    values: list("Idris, Noor, Tova, Emeka, Sanna, Callum, Ilse, Oren"),
    says: ["Reports to $ at work", "Their manager is $"],
    news: "Was reassigned to $, their new boss",
  },
  {
    question: "What phone does the user have?",
    values: list("Pixel, Samsung Galaxy, Fairphone, Motorola, Nokia, Xiaomi"),
    says: ["Uses a $ phone", "Their phone is a $"],
    news: "Switched to a $",
  },
  {
    question: "What diet does the user follow?",
    values: list("vegan, vegetarian, pescatarian, keto, paleo"),
    says: ["Follows a $ diet", "Eats only $ food"],
    news: "Dropped the old way of eating and went $",
  },
  {
    question: "Which editor does the user code in?",
    values: list("Vim, Emacs, VS Code, Sublime Text, Zed, IntelliJ"),
    says: ["Writes all their code in $", "Their code editor is $"],
    news: "Gave up the previous editor for $",
  },
  {
    question: "Which bank does the user use?",
    values: list("Monzo, Nordea, Santander, Rabobank, Barclays, Triodos"),
    says: ["Banks with $", "Keeps their only bank account at $"],
    news: "Closed the old account and took everything to $",
  },
];

/** Something that has several values at once. A second value only looks like a change. */
export const LASTING: Omit<Changing, "news">[] = [
  {
    question: "What music does the user like?",
    values: list("jazz, opera, reggae, techno, bluegrass, flamenco, punk"),
    says: ["Likes $ music", "Enjoys listening to $"],
  },
  {
    question: "Which languages does the user speak?",
    values: list("Polish, Korean, Swahili, Catalan, Dutch, Tamil"),
    says: ["Speaks $", "Can speak $"],
  },
  {
    question: "What is the user allergic to?",
    values: list("peanuts, penicillin, shellfish, latex, pollen, sesame"),
    says: ["Is allergic to $", "Has an allergy to $"],
  },
  {
    question: "What sports does the user play?",
    values: list("tennis, squash, handball, cricket, badminton, hockey"),
    says: ["Plays $", "Is a $ player"],
  },
  {
    question: "What pets does the user have?",
    values: list("Miso, Biscuit, Pepper, Juno, Otto, Clover"),
    says: ["Has a cat named $", "Owns a cat called $"],
  },
];

/** The same sentence on two days is two events. */
export const EVENTS: { question: string; says: string }[] = [
  { question: "When did the user have a migraine?", says: "Had a migraine today" },
  { question: "When did the user go running?", says: "Went for a long run yesterday" },
  { question: "When did the user see the dentist?", says: "Saw the dentist today" },
  { question: "When did the user call their mother?", says: "Called their mother yesterday" },
  { question: "When did the user miss the train?", says: "Missed the train this morning" },
];
