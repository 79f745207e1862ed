"""Run the stages that turn an input into an Evaluation."""
