"""The contest server: a web application and its judges, which share only the data folder."""
