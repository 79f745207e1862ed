- id: kgeval-validate
  name: kgeval validate
  description: Run SHACL shapes and SPARQL tests on the RDF files of a commit.
  entry: kgeval validate
  language: python
  files: \.(ttl|trig|nt|nq|jsonld|rdf|owl)$
  # The files make one graph, so they must not be shared out among processes.
  require_serial: true
