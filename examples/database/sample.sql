-- Made-up data.
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, city TEXT, joined DATE, note TEXT);
CREATE TABLE orders (
  id INTEGER PRIMARY KEY,
  customer INTEGER NOT NULL REFERENCES customers,
  placed DATE NOT NULL,
  product TEXT NOT NULL,
  units INTEGER NOT NULL CHECK (units > 0),
  total REAL NOT NULL,
  state TEXT NOT NULL DEFAULT 'open'
);
CREATE VIEW monthly_revenue AS
  SELECT strftime('%Y-%m', placed) AS month, count(*) AS orders, round(sum(total), 2) AS revenue
  FROM orders GROUP BY month;

WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 120)
INSERT INTO customers
SELECT i, format('Customer %03d', i), '["Oslo", "Lima", "Pune", "Kyoto", "Accra", null]' ->> (i * 7 % 6),
  date('2024-01-01', (i * 3) || ' days'), iif(i % 9 = 0, 'Pays by invoice', NULL)
FROM n;

WITH RECURSIVE n(i, product, units) AS (
  SELECT 1, 0, 2 UNION ALL SELECT i + 1, i * i % 97 % 4, i * 31 % 17 % 5 + 1 FROM n WHERE i < 5000
)
INSERT INTO orders
SELECT i, i * 37 % 120 + 1, date('2025-01-01', (i * (15000 - i) / 137400) || ' days'),
  '["Desk lamp", "Monitor arm", "Standing desk", "Cable tray"]' ->> product, units,
  round(units * ('[48.5, 129, 590, 19.99]' ->> product), 2),
  '["paid", "paid", "shipped", "open", "paid", "late", "paid"]' ->> (i % 7)
FROM n;
