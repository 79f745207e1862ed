custom_dataset: !function task.load
test_split: test
output_type: generate_until
# Each item brings its own exemplars.
num_fewshot: 0
doc_to_text: prompt
doc_to_target: target
target_delimiter: ""
process_results: !function task.grade
generation_kwargs:
  # A chat model's reply may have empty lines. If a base model goes on to a next question, kgeval stops reading there.
  until: []
  max_gen_toks: 512
  do_sample: false
  temperature: 0
metric_list:
  - {metric: f1, aggregation: mean, higher_is_better: true}
  - {metric: accuracy, aggregation: mean, higher_is_better: true}
  - {metric: abstained, aggregation: mean, higher_is_better: false}
  - {metric: outdated, aggregation: mean, higher_is_better: false}
metadata:
  version: 1
