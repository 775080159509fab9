/** Countries whose English names and adjectives are too unlike to be taken for forms of one word. */
const ALIASES =
  `United States,US,USA,America,American;United Kingdom,UK,Britain,British;England,English;Scotland,Scottish
Wales,Welsh;Ireland,Irish;France,French;Spain,Spanish;Portugal,Portuguese;Netherlands,Dutch;Belgium,Belgian
Switzerland,Swiss;Denmark,Danish;Norway,Norwegian;Finland,Finnish;Poland,Polish;Greece,Greek;Turkey,Turkish
Mexico,Mexican;Peru,Peruvian;Israel,Israeli;Pakistan,Pakistani;Thailand,Thai;Philippines,Filipino
United Arab Emirates,UAE,Emirati`
    .split(/[;\n]/)
    .map((names) => ({
      names: names.replaceAll(',', ' '),
      pattern: new RegExp(
        String.raw`(?<!(?:South|Latin|North|Central|New|Northern) )\b(?:${names.replaceAll(',', '|')})\b`,
      ),
    }));

/** The other names of the countries in a text: "a French firm" bears out "France". */
export function countryAliasesIn(text: string): string {
  const undotted = text.replace(/\b(\p{Lu})\.(?=\p{Lu}\b)/gu, '$1');
  return ALIASES.flatMap(({ names, pattern }) => (pattern.test(undotted) ? names : [])).join(' ');
}
