{# The page's one script. Its parts share one scope, and each uses only those above it. #}
{% for part in ("elements", "listing", "address", "search", "evidence", "lists", "reader", "explorer") %}
{% include "script/%s.js"|format(part) %}

{% endfor %}
