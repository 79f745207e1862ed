# The test puts a loopback address in place of ENDPOINT.
corpus: titles.csv
work_dir: work
answer_kinds: [entity, date, quantity, none]
contact: ana@example.org
endpoint: ENDPOINT
wikipedia: ENDPOINT
api_delay: 0
saliency: {min_category_items: 1, min_relation_items: 1, threshold: 0}
select: {min_relation_items_post: 1, min_multi_valued: 1}
build: {template_llm: none, n_icl: 1}
augment: {model_id: m, base_url: "ENDPOINT"}
