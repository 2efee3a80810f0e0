"""The parts of the schema.org vocabulary that a name alone does not tell."""

SUBTYPES = {
    "product": "ProductGroup ProductModel IndividualProduct SomeProducts Vehicle Car Motorcycle",
    "vehicle": "Car Motorcycle BusOrCoach MotorizedBicycle",
    "article": "BlogPosting LiveBlogPosting SocialMediaPosting Report",
    "blogposting": "LiveBlogPosting",
    "event": "Festival Hackathon CourseInstance EventSeries",
    "book": "Audiobook",
    "howto": "Recipe",
    "offer": "AggregateOffer",
    "softwareapplication": "MobileApplication WebApplication VideoGame",
    "organization": "Corporation NGO Airline School CollegeOrUniversity SportsTeam MusicGroup LocalBusiness",
    "place": "LocalBusiness Accommodation Residence TouristAttraction Museum Park CivicStructure",
    "localbusiness": """FoodEstablishment LodgingBusiness Store Dentist Physician MedicalClinic Pharmacy LegalService
        Attorney AutoRepair AutoDealer BeautySalon HairSalon DaySpa ExerciseGym RealEstateAgent TravelAgency Library
        ProfessionalService FinancialService Electrician Plumber Locksmith Florist HomeAndConstructionBusiness""",
    "foodestablishment": "Restaurant Bakery BarOrPub Brewery CafeOrCoffeeShop IceCreamShop Winery",
    "lodgingbusiness": "Hotel Hostel Motel Resort BedAndBreakfast Campground VacationRental",
    "accommodation": "Apartment House SingleFamilyResidence Room Suite",
    "house": "SingleFamilyResidence",
}
"""Direct subtypes. Those whose name ends in the parent's, such as MusicEvent, need no entry."""

FAMILIES = frozenset({"event", "article", "store", "organization", "restaurant", "review", "episode", "room"})
"""Types whose subtypes carry their name."""

CLASS_SUFFIXES = ("item", "model", "schema", "record", "data")
"""What people add to a type's name when they name a class."""

CLASS_SYNONYMS = {"job": "jobposting", "business": "localbusiness", "video": "videoobject", "film": "movie"}

PROPERTY_SYNONYMS = {
    "title": ("name", "headline"),
    "name": ("headline", "title"),
    "headline": ("name",),
    "recipeingredient": ("ingredients",),
    "currency": ("pricecurrency",),
    "price": ("lowprice",),
    "rating": ("ratingvalue",),
    "reviewcount": ("ratingcount",),
    "gtin": ("gtin13", "gtin12", "gtin14", "gtin8"),
    "venue": ("location",),
    "city": ("addresslocality",),
    "country": ("addresscountry",),
    "phone": ("telephone",),
    "servings": ("recipeyield",),
    "link": ("url",),
    "imageurl": ("image",),
}

PARTS = ("offers", "pricespecification", "aggregaterating", "reviewrating", "nutrition", "location", "address", "geo")
"""Properties that only group more facts about the same thing, so that a flat field may be found inside them."""

IDENTITY = ("name", "headline", "title", "description", "url", "image", "sku", "identifier")
"""Properties that would name the part, not the thing, and so are never taken from inside one."""

ADDRESS_LINES = ("streetAddress", "postalCode", "addressLocality", "addressRegion", "addressCountry")
