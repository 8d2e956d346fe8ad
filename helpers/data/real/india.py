"""India: the study's tables, and district outbreak reports with the weather of their states."""

import ast
import json

import pandas as pd

from helpers.data import registry
from helpers.data.downloads import fetch_file, fetch_files

WEATHER_COLUMNS = {
    "Average Temperature (C)": "temperature",
    "Average Wind Speed (kph)": "wind speed",
    "Average Wind Degree": "wind direction",
    "Average Pressure": "pressure",
    "Average Dew Point": "dew point",
    "Average Heat Index": "heat index",
    "Average Visibility": "visibility",
    "Average UV Index": "UV index",
    "Most Repeated Weather Phrase": "phrase",
}
RISK_GROUP_COLUMNS = {
    "risk_years": "age",
    "high_risk_gender": "gender",
    "high_risk_race_ethnicity": "race",
}
YEARLY_FILES = {
    "Cholera": "number-reported-cases-of-cholera.csv",
    "Dengue": "dengue-incidence.csv",
    "Diarrhea": "deaths-from-diarrheal-diseases-who.csv",
    "Pneumonia": "pneumonia-and-lower-respiratory-diseases-deaths.csv",
    "Tuberculosis": "incidence-of-tuberculosis-sdgs.csv",
    "Typhoid": "incidence-of-invasive-non-typhoidal-salmonella-age-groups.csv",
    "Unsafe Sanitation": "death-rate-from-unsafe-sanitation-gbd.csv",
}

MONTHS = pd.date_range("2009-06", "2017-12-31", freq="ME", name="date")
WEATHER_MONTHS = pd.date_range("1990-01", MONTHS[-1], freq="ME", name="date")
# A report that names two diseases counts for both.
DISEASE_PATTERNS = {
    "Chikungunya": "chikungunya",
    "Cholera": "cholera",
    "Dengue": "dengue",
    "Diarrhoea": "diarrhoea|gastroenteritis",
    "Malaria": "malaria",
}
# The Jodhpur file is excluded: its temperatures are a copy of Bangalore's.
CITY_FILES = {
    "Bangalore": "Bangalore_1990_2022_BangaloreCity.csv",
    "Chennai": "Chennai_1990_2022_Madras.csv",
    "Delhi": "Delhi_NCR_1990_2022_Safdarjung.csv",
    "Lucknow": "Lucknow_1990_2022.csv",
    "Mumbai": "Mumbai_1990_2022_Santacruz.csv",
}
# Per state or territory: a nearby city, then its rainfall subdivisions as spelt in the file.
STATE_WEATHER_SOURCES = {
    "Andaman and Nicobar Islands": ("Chennai", "Andaman & Nicobar Islands"),
    "Andhra Pradesh": ("Chennai", "Coastal Andhra Pradesh", "Rayalseema"),
    "Arunachal Pradesh": ("Lucknow", "Arunachal Pradesh"),
    "Assam": ("Lucknow", "Assam & Meghalaya"),
    "Bihar": ("Lucknow", "Bihar"),
    "Chandigarh": ("Delhi", "Haryana Delhi & Chandigarh"),
    "Chhattisgarh": ("Lucknow", "Chhattisgarh"),
    "Dadra and Nagar Haveli": ("Mumbai", "Gujarat Region"),
    "Daman and Diu": ("Mumbai", "Gujarat Region", "Saurashtra & Kutch"),
    "Delhi": ("Delhi", "Haryana Delhi & Chandigarh"),
    "Goa": ("Mumbai", "Konkan & Goa"),
    "Gujarat": ("Mumbai", "Gujarat Region", "Saurashtra & Kutch"),
    "Haryana": ("Delhi", "Haryana Delhi & Chandigarh"),
    "Himachal Pradesh": ("Delhi", "Himachal Pradesh"),
    "Jammu and Kashmir": ("Delhi", "Jammu & Kashmir"),
    "Jharkhand": ("Lucknow", "Jharkhand"),
    "Karnataka": (
        "Bangalore",
        "Coastal Karnataka",
        "North Interior Karnataka",
        "South Interior Karnataka",
    ),
    "Kerala": ("Bangalore", "Kerala"),
    "Lakshadweep": ("Bangalore", "Lakshadweep"),
    "Madhya Pradesh": ("Lucknow", "West Madhya Pradesh", "East Madhya Pradesh"),
    "Maharashtra": ("Mumbai", "Konkan & Goa", "Madhya Maharashtra", "Matathwada", "Vidarbha"),
    "Manipur": ("Lucknow", "Naga Mani Mizo Tripura"),
    "Meghalaya": ("Lucknow", "Assam & Meghalaya"),
    "Mizoram": ("Lucknow", "Naga Mani Mizo Tripura"),
    "Nagaland": ("Lucknow", "Naga Mani Mizo Tripura"),
    "Odisha": ("Lucknow", "Orissa"),
    "Puducherry": ("Chennai", "Tamil Nadu"),
    "Punjab": ("Delhi", "Punjab"),
    "Rajasthan": ("Delhi", "West Rajasthan", "East Rajasthan"),
    "Sikkim": ("Lucknow", "Sub Himalayan West Bengal & Sikkim"),
    "Tamil Nadu": ("Chennai", "Tamil Nadu"),
    "Telangana": ("Bangalore", "Telangana"),
    "Tripura": ("Lucknow", "Naga Mani Mizo Tripura"),
    "Uttar Pradesh": ("Lucknow", "East Uttar Pradesh", "West Uttar Pradesh"),
    "Uttarakhand": ("Delhi", "Uttarakhand"),
    "West Bengal": ("Lucknow", "Gangetic West Bengal", "Sub Himalayan West Bengal & Sikkim"),
}


def load_study_rows() -> pd.DataFrame:
    """Load the nine disease files, with the weather and symptoms that the authors joined on."""
    study_files = registry.list_files(["india_study"])
    disease_files = [entry for entry in study_files if entry.file.startswith(("daily", "monthly"))]
    tables = [pd.read_csv(path, na_values="No data") for path in fetch_files(disease_files)]
    table = pd.concat(tables, ignore_index=True).rename(columns=WEATHER_COLUMNS)
    columns = {
        "date": pd.to_datetime(table["Date"], format="%Y-%m-%d"),
        "disease": table["Disease"].replace("Pnuemonia", "Pneumonia"),
        "cases": table["Cases"],
        "deaths": table["Deaths"],
        "symptoms": table["Symptoms"].map(lambda text: "; ".join(json.loads(text))),
    }
    return pd.DataFrame(columns).join(table[list(WEATHER_COLUMNS.values())])


def load_delhi_weather() -> pd.DataFrame:
    """Load the study's weather at Delhi airport, days × the values of `WEATHER_COLUMNS`."""
    path = fetch_file("india_study", "weather_data_2009_2024.csv")
    table = pd.read_csv(path, na_values="No data")
    dates = pd.to_datetime(table["Date"], format="%d-%m-%Y").rename("date")
    return (
        table[list(WEATHER_COLUMNS)].rename(columns=WEATHER_COLUMNS).set_index(dates).sort_index()
    )


def load_conditions() -> pd.DataFrame:
    """Load one row per medical condition, with lists of its symptoms and high-risk groups."""
    table = pd.read_csv(fetch_file("india_study", "symptoms_final_dataset.csv"), index_col="name")
    table = table[["symptoms", *RISK_GROUP_COLUMNS]].rename(columns=RISK_GROUP_COLUMNS)
    return table.map(lambda text: [item for item in ast.literal_eval(text) if item != "NA"])


def load_yearly_sources() -> pd.DataFrame:
    """Load India's rows of the study's yearly exports, years × diseases, summed over age groups."""
    columns = {}
    for disease, file_name in YEARLY_FILES.items():
        table = pd.read_csv(fetch_file("india_yearly", file_name), index_col="Year")
        columns[disease] = table[table["Entity"] == "India"].sum(axis=1, numeric_only=True)
    return pd.DataFrame(columns).sort_index().rename_axis("year")


def load_outbreaks() -> pd.DataFrame:
    """Load counts of reported outbreaks, months × (disease, state). No report counts as 0."""
    reports = pd.read_csv(fetch_file("india_outbreaks", "Final_data.csv")).drop_duplicates()
    month_starts = pd.to_datetime({"year": reports["year"], "month": reports["mon"], "day": 1})
    reports["date"] = month_starts + pd.offsets.MonthEnd(0)
    states = list(STATE_WEATHER_SOURCES)
    counts = {}
    for disease, pattern in DISEASE_PATTERNS.items():
        disease_reports = reports[reports["Disease"].str.contains(pattern, case=False)]
        table = pd.crosstab(disease_reports["date"], disease_reports["state_ut"])
        counts[disease] = table.reindex(index=MONTHS, columns=states, fill_value=0)
    return pd.concat(counts, axis=1, names=["disease", "state"])


def load_rain() -> pd.DataFrame:
    """Load rain (mm), months × states: the unweighted mean of each state's subdivisions."""
    table = pd.read_csv(fetch_file("india_weather", "Sub_Division_IMD_2017.csv"), index_col=[0, 1])
    rain = table.loc[:, "JAN":"DEC"].stack().unstack("SUBDIVISION")
    month_starts = pd.to_datetime([f"{year} {month}" for year, month in rain.index], format="%Y %b")
    rain = rain.set_axis(month_starts + pd.offsets.MonthEnd(0)).reindex(WEATHER_MONTHS)
    rain_by_state = {
        state: rain[subdivisions].mean(axis=1, skipna=False)
        for state, (_, *subdivisions) in STATE_WEATHER_SOURCES.items()
    }
    return pd.DataFrame(rain_by_state)


def load_temperature() -> pd.DataFrame:
    """Load mean temperature (°C), months × states. Each state uses the nearest of five cities."""
    means_by_city = {}
    for city, file_name in CITY_FILES.items():
        path = fetch_file("india_weather", file_name)
        daily_table = pd.read_csv(path, index_col=0, parse_dates=True, date_format="%d-%m-%Y")
        means_by_city[city] = daily_table["tavg"].resample("ME").mean().reindex(WEATHER_MONTHS)
    return pd.DataFrame(
        {state: means_by_city[city] for state, (city, *_) in STATE_WEATHER_SOURCES.items()}
    )
