CREATE TABLE replies (kind, key, value, PRIMARY KEY (kind, key));
INSERT INTO replies VALUES ('extraction', '0f83f74d9debd8028aa0e38f1ca900192682b828dd8a2ad1ec02fbeff0409117', CAST('"{\"values\": [\"the Marchlands\"]}"' AS BLOB));
INSERT INTO replies VALUES ('extraction', '17127d953a0d8bbc4cf3dc1899e7f88e26844f72093b37e855919fa77112f3bd', CAST('"{\"values\": []}"' AS BLOB));
INSERT INTO replies VALUES ('extraction', '325c09285f62d8659f52e44d6279a88b630cba84310573f593c53d7221ea7d05', CAST('"{\"values\": []}"' AS BLOB));
INSERT INTO replies VALUES ('extraction', '3e3d48b20e40e08d72fffe21af560f4e5c211d2f46344f7edcd8b4b26222895d', CAST('"{\"values\": [\"the Marchlands\"]}"' AS BLOB));
INSERT INTO replies VALUES ('names ENDPOINT', 'Q22', CAST('{"names":{"labels":["Dunmarch"],"aliases":["the March"],"title":"Dunmarch"},"merged_into":null}' AS BLOB));
INSERT INTO replies VALUES ('sitelinks ENDPOINT', 'Dunmarch', CAST('"Q22"' AS BLOB));
