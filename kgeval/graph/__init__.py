"""RDF: identifiers, claim graphs, SPARQL and SHACL."""
