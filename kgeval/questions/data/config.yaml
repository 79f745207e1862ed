# Paths are relative to this file. The thresholds count items (a subject with one property), and suit $titles titles.
corpus: $corpus
work_dir: $work_dir

# Your own e-mail address or web page. Wikimedia requires one of whoever runs collect or fetch-articles.
contact: $contact
endpoint: https://query.wikidata.org/sparql
wikipedia: https://en.wikipedia.org
api_delay: 0.5                  # seconds after each request
answer_kinds: [entity]          # what collect keeps; may also list date, quantity and none

# To build from a snapshot, with no network:
# triples: triples.csv
# title2qid: qid_title.csv
# aliases: aliases.jsonl
# pid2label: pid2label.json

saliency:
  min_category_items: $min_category_items
  min_relation_items: $min_relation_items
  threshold: 0.1                # salient if the category has over about 11% of the relation's items
  measure: pagerank             # or lift, with min_lift, which does not favour large categories
  # generic_relations: blocklist.txt   # labels or property ids, one a line; null for none

select:
  categories: []                # empty keeps all
  min_relation_items_post: $min_relation_items_post
  # A relation stays if none of its items has several answers, or if this many have.
  min_multi_valued: $min_multi_valued
  cardinality: count            # or share, which drops the odd items and not the whole relation
  drop_ended: false             # true takes answers that have ended out of the gold
  exclude_pairs: []             # such as [[Films, P364]]; audit lists the guessable ones

build:
  # templates: templates.csv    # in place of the bundled ones
  template_llm: none            # who words missing templates: none, auto, gemini, anthropic or openai
  n_icl: 5                      # exemplars before each question
  seed: 0

augment:
  model_id: gemini-3.1-flash-lite
  # base_url: http://localhost:8080/v1   # for a server of your own
  # input_price: 0.25           # for a million tokens, to show the cost in money
  # output_price: 1.5
